// Warren as its users get it: installed outside the checkout, with nothing of the checkout to fall back on.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir, scratchWarren } from '../support/scratch.ts';
import { emptyProject, expectAppToRun, freshCopy, INSTALL, ROOT, run } from './projects.ts';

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
