// Warren as its users get it: installed outside the checkout, with nothing of the checkout to fall back on.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratchDir, scratchWarren } from '../support/scratch.ts';

const ROOT = join(import.meta.dirname, '../..');
const INSTALL = 'npm install --prefer-offline --no-audit --no-fund';

// npm hands its own settings down to scripts, and they name this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
);
const run = (command: string, cwd: string) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** The working tree as a fresh clone would have it. */
function freshCopy(): string {
  const copy = scratchDir();
  for (const file of run('git ls-files -z --cached --others --exclude-standard', ROOT).split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  }
  return copy;
}

function emptyProject(): string {
  const project = scratchDir();
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  return project;
}

async function expectAppToRun(project: string) {
  expect(run('npx --no -- warren --version', project)).toMatch(/^\d+\.\d+\.\d+/);
  const warren = await scratchWarren({
    command: [process.execPath, join(project, 'node_modules/warren-studio/dist/node/cli.js')],
  });
  const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(warren.httpUrl)).text());
  expect((await fetch(warren.httpUrl + script)).status).toBe(200);
  expect(existsSync(warren.caFile)).toBe(true);

  // A lesson's actors are real clients in a worker of their own, so this needs every built file.
  const lessons = await warren.api('GET', '/api/warren/lessons');
  expect(lessons.length).toBeGreaterThanOrEqual(5);
  await warren.api('POST', '/api/warren/lessons/work-queues/play', { type: 'open' });
  await expect.poll(async () => (await warren.api('GET', '/api/connections')).length).toBeGreaterThan(0);
}

test('from a tarball, the app runs and startBroker has its types', async () => {
  const source = freshCopy();
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'), 'junction');
  const project = emptyProject();
  run(`npm pack --pack-destination "${project}"`, source);
  run(`${INSTALL} ./${readdirSync(project).find((name) => name.endsWith('.tgz'))}`, project);
  await expectAppToRun(project);

  writeFileSync(
    join(project, 'use.ts'),
    `import { startBroker } from 'warren-studio';
     const broker = await startBroker({ vhost: 'typed' });
     // @ts-expect-error A URL is not a number.
     const url: number = broker.url;
     console.log(url, JSON.stringify(broker.findings().map(({ title }) => title)));
     await broker.stop();`,
  );
  run(
    `node "${join(ROOT, 'node_modules/typescript/bin/tsc')}" use.ts --strict --module nodenext --target es2022`,
    project,
  );
  expect(run('node use.js', project)).toMatch(/^amqp:\/\/guest:guest@127\.0\.0\.1:\d+\/typed \[\]/);
});

test('from a git URL, the app runs', async () => {
  const source = freshCopy();
  run('git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm copy', source);
  const project = emptyProject();
  run(`${INSTALL} git+${pathToFileURL(source).href}`, project);
  await expectAppToRun(project);
});

// A stub can take the place of Electron's Linux download, which is one program and a folder.
test.runIf(process.platform === 'linux')('the folder that the installers are made from runs', async () => {
  const [stub, output] = [scratchDir(), scratchDir()];
  mkdirSync(join(stub, 'resources'));
  // Electron keeps its fuses after this marker: a version, a count, and a digit for each.
  const marker = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';
  writeFileSync(join(stub, 'electron'), `${marker}10110001`);
  run(`npx --no -- electron-builder --linux --dir -c.electronDist="${stub}" -c.directories.output="${output}"`, ROOT);

  const packed = join(
    output,
    readdirSync(output).find((name) => name.endsWith('unpacked')),
  );
  expect(readFileSync(join(packed, 'warren-studio'), 'latin1')).toBe(`${marker}00100001`);
  const app = join(packed, 'resources/app');
  expect(readdirSync(app).toSorted()).toEqual(['dist', 'package.json']);
  for (const file of ['node/desktop.js', 'node/worker.js', 'node/actors.js', 'studio/icons/tray.png']) {
    expect(existsSync(join(app, 'dist', file)), file).toBe(true);
  }
  const warren = await scratchWarren({ command: [process.execPath, join(app, 'dist/node/cli.js')] });
  expect((await fetch(warren.httpUrl)).status).toBe(200);
});
