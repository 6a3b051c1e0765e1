// The files and the commands of docs/recipes.md, as they stand there.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { terminal, writeFiles } from '../support/projects.ts';
import { scratchDir } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

const ROOT = join(import.meta.dirname, '../..');
const SECTIONS = readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8').split(/^## /m).slice(1);
const PASSED = { Vitest: /Tests.*1 passed/, pytest: /1 passed/, JUnit: /Tests run: 1, Failures: 0, Errors: 0/ };

/** The project gets what installing Warren and the packages would give it, by links. */
function install(project: string) {
  const bin = join(project, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(ROOT, join(project, 'node_modules/warren-studio'));
  for (const name of ['amqplib', 'vitest', '.bin/vitest'])
    symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
  writeFileSync(join(bin, 'warren'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  // Debian's packages are for Debian's Python, which need not come first on the path.
  symlinkSync('/usr/bin/python3', join(bin, 'python3'));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  return bin;
}

test.for(SECTIONS.map((text) => [text.slice(0, text.indexOf('\n')), text]))(
  'the recipe for %s passes',
  { timeout: 300_000 },
  async ([name, text]) => {
    const project = scratchDir();
    const files = [...text.matchAll(/^`(\S+)`\n\n```\w+\n(.*?)^```/gms)];
    const [, command] = /^```sh\n(.*)\n```/m.exec(text);
    writeFiles(
      project,
      files.map(([, path, code]) => [path, code]),
    );
    expect(await terminal(project).finish(`PATH="${install(project)}:$PATH" ${command}`)).toMatch(PASSED[name]);
  },
);
