import { describe, expect } from 'vitest';
import { describeFinding, englishFindingWords, findingText } from '#broker/contract';
import { chineseFindingWords } from '../../../renderer/i18n/zh-CN/findings.ts';
import { test } from '../support.ts';
import type { Row } from './row.ts';
import { worldOf } from './world.ts';

/** A template as its reader sees it, with the names of its facts left in. */
export const spoken = (template: string) => template.replaceAll('`', '').toLowerCase();

export const titleOf = ({ finding: { code, variant }, name }: Row) => [code, variant, name].filter(Boolean).join(', ');

const isFor =
  ({ finding }: Row) =>
  (found) =>
    found.code === finding.code && found.variant === (finding.variant ?? null);

/** The templates from which a finding's advice is made. */
function adviceOf({ code, variant, hints }) {
  const { findings, steps, hints: asides } = englishFindingWords;
  const fix = findings[code].variants?.[variant]?.fix ?? findings[code].fix;
  return spoken([fix, ...hints.map((hint) => steps[hint.code] ?? asides[hint.code])].join(' '));
}

function expectWellWorded(finding) {
  for (const words of [englishFindingWords, chineseFindingWords])
    expect(JSON.stringify(describeFinding(finding, words)), 'every fact is filled in').not.toMatch(
      /\{\w+[|}]|undefined|Infinity/,
    );
}

/**
 * A row's tests. `stage` gives its world, with `run(change)`, `findings()`, `reset()` to end the program and dismiss
 * all findings, and `found(check)` to apply a check to the findings once they must be there.
 */
export function followAdvice(row: Row, stage) {
  async function makeMistake(world) {
    await world.run({}).catch(() => undefined);
    const variant = row.finding.variant ?? null;
    await world.found((findings) =>
      expect(findings.filter(isFor(row)), JSON.stringify(findings.map(findingText))).not.toEqual([]),
    );
    const finding = (await world.findings()).find(isFor(row));
    expect(finding).toMatchObject({ ...row.finding, variant, isOver: false });
    return (world.finding = finding);
  }

  /** Without this, silence after a remedy would prove nothing. */
  async function expectToldAgain(world, finding) {
    expectWellWorded(finding);
    expect(finding.hints.map(({ code }) => code)).toEqual(expect.arrayContaining(row.hints ?? []));
    await world.reset();
    await world.run({}).catch(() => undefined);
    await world.found((findings) => expect(findings.map(({ code }) => code)).toContain(finding.code));
  }

  async function expectGone(world, change) {
    await world.reset();
    await world.run(change ?? {});
    const left = (await world.findings()).filter(({ code, kind }) => code === row.finding.code || kind !== 'note');
    expect(left.map(findingText)).toEqual([]);
  }

  const apply = async (remedy, world) => (typeof remedy === 'function' ? remedy(world) : remedy);
  const own = row.brokerOptions ? test.extend({ brokerOptions: row.brokerOptions }) : test;
  const staged = (name, work) =>
    own(name, async ({ broker, insight }) => {
      const world = await stage(row, { broker, insight });
      await row.setup?.(world);
      await work(world, await makeMistake(world));
    });

  describe(titleOf(row), () => {
    for (const [index, [phrase, remedy]] of Object.entries(row.remedies).entries()) {
      staged(`goes with the advice “${phrase}”`, async (world, finding) => {
        expect(adviceOf(finding)).toContain(spoken(phrase));
        if (index === 0) await expectToldAgain(world, finding);
        world.end?.();
        await expectGone(world, await apply(remedy, world));
      });
    }

    if (row.button) {
      staged('goes when its button is pressed', async (world, { id }) => {
        await world.insight.api('POST', `findings/${id}/fix`);
        await expectGone(world, row.button);
      });
    }

    if (row.ends) {
      staged('stops saying that it is so', async (world, { id, code }) => {
        await apply(row.remedies[row.ends] ?? row.ends, world);
        const now = async () => (await world.findings()).find((finding) => finding.id === id);
        if (!englishFindingWords.findings[code].over) return expect.poll(now).toBeUndefined();
        await expect.poll(now).toMatchObject({ isOver: true, fix: null });
        expectWellWorded(await now());
      });
    }
  });
}

/** The stage of a broker in this process, where a finding is there as soon as the program has its outcome. */
export async function inProcess(row: Row, { broker, insight }) {
  const world = await worldOf(broker, insight);
  return Object.assign(world, {
    findings: () => insight.findings(),
    found: (check) => check(insight.findings()),
    async run(change) {
      const channel = await world.open('app', row.login?.(change));
      await row.run?.(channel, change, world);
    },
    async reset() {
      world.end();
      for (const { id } of insight.findings()) await insight.api('DELETE', `findings/${id}`);
    },
  });
}
