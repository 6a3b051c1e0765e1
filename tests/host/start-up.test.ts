import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/serve.ts';

const ASSETS = join(dirname(CLI), 'assets');

const sourcesOf = (file: string): string[] => {
  const text = readFileSync(file, 'utf8');
  return text.includes('sourceMappingURL') ? JSON.parse(readFileSync(`${file}.map`, 'utf8')).sources : [];
};

/** The sources of every built file that `warren serve` must load before it can open a port. */
function loadedAtStart(): string[] {
  const chunks = readdirSync(ASSETS).filter((name) => name.endsWith('.js'));
  const isServe = (file: string) => sourcesOf(file).some((source) => source.endsWith('main/cli/serve.ts'));
  const files = new Set([CLI, ...chunks.map((name) => join(ASSETS, name)).filter(isServe)]);
  for (const file of files)
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/^import [^;]*?"(\.[^"]+)";$/gm))
      files.add(join(dirname(file), path));
  return [...files].flatMap(sourcesOf);
}

const namesIn = (sources: string[], pattern: RegExp) => [
  ...new Set(sources.flatMap((s) => pattern.exec(s)?.[1] ?? [])),
];

test('the AMQP port opens without the large packages and without another protocol', () => {
  const sources = loadedAtStart();
  const small =
    /^(commander|env-paths|is-safe-filename|p-limit|yocto-queue|tinyqueue|jsonc-parser|lossless-json|fastest-levenshtein)$/;
  expect(namesIn(sources, /node_modules\/([^/]+)/).filter((name) => !small.test(name))).toEqual([]);
  expect(namesIn(sources, /protocols\/([^/]+)\/connection\.ts/)).toEqual(['amqp091']);
});
