import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const filesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(ts|md)$/.test(file))
    .map((file) => join(folder, file));

const FILES = [
  'README.zh-CN.md',
  'main/desktop/text.ts',
  ...['renderer/i18n', 'tutorials'].flatMap(filesIn).filter((file) => file.includes('zh-CN')),
];

const BARRED = read('docs/chinese.md')
  .split('\n')
  .filter((line) => line.startsWith('|'))
  .flatMap((row) => {
    const [, , term, variants] = row.split('|');
    return [...variants.matchAll(/`(.+?)`/g)].map(([, variant]) => ({
      term: term.trim(),
      variant: new RegExp(variant),
    }));
  });

const faultsIn = (line: string) =>
  BARRED.filter(({ variant }) => variant.test(line)).map(({ term, variant }) => `${variant.source} → ${term}`);

test('the term list bars a variant, and lets the term itself pass', () => {
  expect(faultsIn('工人把持久消息放进持久化队列')).toHaveLength(3);
  expect(faultsIn('工作进程把持久化消息放进持久队列')).toEqual([]);
  expect(BARRED.flatMap(({ term }) => faultsIn(term))).toEqual([]);
});

test('no Chinese text uses a barred variant', () => {
  expect(FILES.length).toBeGreaterThan(50);
  const faults = FILES.flatMap((file) =>
    read(file)
      .split('\n')
      .flatMap((line, index) =>
        file.includes('glossary') && line.startsWith('## ')
          ? []
          : faultsIn(line).map((fault) => `${file}:${index + 1}: ${fault}`),
      ),
  );
  expect(faults).toEqual([]);
});

/** Names of products and keys, and the API's names that look like plain words. */
const NAMES = new Set(
  `Broker Celery Warren English Firehose Shovel Erlang Compose Lines Linux Unix Node Python Java Go Spring amqplib pika rabbitmqctl
  administrator management monitoring policymaker guest localhost https basic mandatory password failed returned orders true false null
  Ctrl Cmd Enter Esc Tab Buffer ack nack requeue error close direct fanout topic headers
  Protobuf type source target to ok transfer settled unsettled first second accepted rejected released modified ttl`.split(
    /\s+/,
  ),
);

const strings = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings);

test('the Chinese studio leaves only names in English', async () => {
  const catalogues = await Promise.all(
    filesIn('renderer/i18n/zh-CN').map((file) => import(pathToFileURL(join(ROOT, file)).href)),
  );
  const words = strings(catalogues)
    .flatMap((text) => text.replace(/`.*?`|\{+\w+\}+/g, ' ').match(/[\w./:-]+/g) ?? [])
    // Acronyms, and whatever has a digit or a joining mark, are not English words.
    .filter((word) => /^[A-Za-z][a-z]+$/.test(word));
  expect(words).toContain('Broker');
  expect([...new Set(words)].filter((word) => !NAMES.has(word))).toEqual([]);
});
