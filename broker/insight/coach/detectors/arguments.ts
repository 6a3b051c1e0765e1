import { distance } from 'fastest-levenshtein';
import { KNOWN_ARGUMENTS } from '../../../contract/management-arguments.ts';
import { type Actor, type Exchange, type Queue, QUEUE_ARGUMENTS } from '../../../core/index.ts';
import { textOf } from '../../../protocol/index.ts';
import type { Detector } from '../detector.ts';

const MOST_EDITS = 2;
const MOST_ARGUMENTS_READ = 50;

const KNOWN = {
  queue: [...QUEUE_ARGUMENTS.keys()],
  exchange: KNOWN_ARGUMENTS.filter(({ on }) => on === 'exchange').map(({ name }): string => name),
};

function meantBy(typed: string, known: string[]): string | undefined {
  if (known.includes(typed)) return undefined;
  const bare = (name: string): string => name.toLowerCase().replaceAll('_', '-').replace(/^x-/, '');
  return known.find((name) => distance(bare(name), bare(typed)) <= MOST_EDITS);
}

/** A number given as text, and an argument whose name is nearly one that the broker knows. */
export const badArguments: Detector = ({ findings, clients }) => {
  function checkSpelling({ vhost, kind, name, arguments: args }: Queue | Exchange, actor: Actor): void {
    const about = { code: 'misspelt-argument', vhost, [kind]: name } as const;
    for (const argument of [...args.keys()].slice(0, MOST_ARGUMENTS_READ)) {
      const meant = meantBy(argument, KNOWN[kind]);
      if (meant === undefined) continue;
      findings.report({ ...about, client: clients.behind(actor), facts: { argument, meant, name } });
      return;
    }
    findings.withdraw(findings.find(about));
  }

  return {
    queueAdded: checkSpelling,
    exchangeAdded: checkSpelling,
    diagnose({ error: { facts }, method }) {
      if (facts?.rule === 'expiration') return { code: 'invalid-expiration', facts: { value: facts.value ?? '' } };
      if (facts?.rule !== 'invalid-argument' || method?.name !== 'queue.declare') return undefined;
      const { argument = '' } = facts;
      const value = textOf(method.arguments.get(argument));
      const isNumber = KNOWN_ARGUMENTS.some(({ name, type }) => name === argument && type === 'integer');
      if (value === undefined || !isNumber) return undefined;
      return {
        code: 'text-for-number',
        queue: facts.name,
        subject: argument,
        facts: { argument, value: value.slice(0, 100) },
      };
    },
  };
};
