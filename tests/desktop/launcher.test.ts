import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { connect } from 'amqplib';
import { describe, expect, test } from 'vitest';
import { busyPort, launch, scratchDir } from '../support/scratch.ts';
import { CLI, FREE_PORTS } from '../support/serve.ts';

/** Starts `warren` with a script for an Electron, and a desktop whose browser only notes the address it is given. */
function startLauncher(electron: string | undefined, env = {}, args: string[] = []) {
  const dir = scratchDir();
  const programs = { electron, 'xdg-open': `require('fs').writeFileSync('${dir}/opened', process.argv[2])` };
  for (const [name, source] of Object.entries(programs)) {
    if (source === undefined) continue;
    writeFileSync(join(dir, name), `#!${process.execPath}\n${source}`);
    chmodSync(join(dir, name), 0o755);
  }
  const data = args.includes('--ephemeral') ? [] : ['--data-dir', join(dir, 'data')];
  const program = launch(process.execPath, [CLI, ...data, ...FREE_PORTS, ...args], {
    env: { DISPLAY: ':test', PATH: dir + delimiter + process.env.PATH, ELECTRON_OVERRIDE_DIST_PATH: dir, ...env },
  });
  const opened = () => (existsSync(join(dir, 'opened')) ? readFileSync(join(dir, 'opened'), 'utf8') : '');
  return { program, opened, dir };
}

const aborting = (words) => `console.error(${JSON.stringify(`${words}\nTrace/breakpoint trap`)}); process.exit(133)`;
const THE_SHELL = `import(${JSON.stringify(join(import.meta.dirname, 'run-shell.js'))})`;

// The stand-ins are scripts found through PATH and DISPLAY, which only Linux consults.
describe.runIf(process.platform === 'linux')('the launcher', () => {
  test('with no display, says so and serves the studio', async () => {
    const { program, opened } = startLauncher('process.exit(9)', { DISPLAY: '', WAYLAND_DISPLAY: '' });
    await expect.poll(() => program.output).toContain('Ctrl+C');
    expect(program.output).toContain('there is no display');
    const [studio] = /http:\/\/localhost:\d+\//.exec(program.output);
    expect(await (await fetch(studio)).text()).toContain('<title>Warren');
    expect(opened()).toBe('');
  });

  test.each([
    ['is missing', undefined, /holds no Electron/],
    ['aborts', aborting('FATAL: something new'), /did not start \(FATAL: something new\)/],
    [
      'is refused its sandbox',
      aborting(
        'FATAL:setuid_sandbox_host.cc(163)] The SUID sandbox helper binary was found, but is not configured correctly.',
      ),
      /sudo chown root:root '\S+\/chrome-sandbox' && sudo chmod 4755 '/,
    ],
    ['is run as root', aborting('FATAL: Running as root without --no-sandbox is not supported.'), /ordinary user/],
    [
      'lacks a library',
      aborting('electron: error while loading shared libraries: libnss3.so: cannot open'),
      /needs libnss3\.so/,
    ],
    ['finds no X server', aborting('ERROR: Missing X server or $DISPLAY'), /display .* does not answer/],
  ])('when Electron %s, says why and opens a browser logged in', async (_, electron, reason) => {
    const { program, opened } = startLauncher(electron);
    await expect.poll(opened).toMatch(/^http:\/\/localhost:\d+\/#launch=.{20,}/);
    expect(program.output).toMatch(reason);
    expect(program.output).not.toContain(opened().split('=')[1]);
  });

  test('hands Electron the package and the options, and passes signals on', async () => {
    const { program, dir } = startLauncher(
      `process.on('SIGTERM', () => { console.log('flushed'); process.exit(0) });
       const { ELECTRON_RUN_AS_NODE = 'unset', WARREN_LAUNCH_OPTIONS } = process.env;
       console.log(require(process.argv[2] + '/package.json').productName, ELECTRON_RUN_AS_NODE, WARREN_LAUNCH_OPTIONS);
       console.log('warren: shown');
       setInterval(() => {}, 1000);`,
      { ELECTRON_RUN_AS_NODE: '1' },
    );
    await expect.poll(() => program.output).toContain('its own window');
    expect(program.output).toContain('Warren unset');
    expect(program.output).toContain(join(dir, 'data'));
    program.child.kill('SIGTERM');
    expect(await program.ended).toBe(0);
    expect(program.output).toContain('flushed');
    expect(existsSync(join(dir, 'data'))).toBe(false);
  });

  test('tries again without a graphics driver that Electron cannot use', async () => {
    const { program } = startLauncher(
      `if (process.argv.includes('--disable-gpu')) console.log('warren: shown');
       else { ${aborting("FATAL: GPU process isn't usable. Goodbye.")} }`,
    );
    expect(await program.ended).toBe(0);
    expect(program.output).toMatch(/graphics driver[^]*its own window/);
  });

  test('asks once for a quit, in words too, however often Ctrl+C is pressed', async () => {
    const { program } = startLauncher(
      `process.on('SIGTERM', () => console.log('signalled')).on('SIGUSR2', () => process.exit(0));
       process.on('message', (message) => console.log('told', message));
       console.log('pid', process.pid, process.env.NODE_OPTIONS);`,
      { NODE_OPTIONS: '--no-warnings' },
    );
    await expect.poll(() => program.output).toMatch(/pid \d+ undefined/);
    program.child.kill('SIGINT');
    await expect.poll(() => program.output).toMatch(/^(?=[^]*told warren: quit)[^]*signalled/);
    program.child.kill('SIGINT');
    process.kill(Number(/pid (\d+)/.exec(program.output)[1]), 'SIGUSR2');
    expect(await program.ended).toBe(0);
    expect(program.output.match(/told|signalled/g)).toHaveLength(2);
  });

  test.each(['SIGINT', 'SIGHUP', 'SIGKILL'])('the shell stops cleanly when the launcher gets %s', async (signal) => {
    const { program, dir } = startLauncher(THE_SHELL);
    await expect.poll(() => program.output).toContain('its own window');
    const hostFile = join(dir, 'data/host.json');
    const client = await connect(`amqp://127.0.0.1:${JSON.parse(readFileSync(hostFile, 'utf8')).ports.amqp}`);
    const closed = new Promise((resolve) => client.on('error', () => undefined).on('close', resolve));
    program.child.kill(signal);
    expect(await closed).toMatchObject({ code: 320 });
    expect(existsSync(hostFile)).toBe(false);
  });

  test('gives an ephemeral window a directory of its own, and deletes it afterwards', async () => {
    const electron = 'console.log(JSON.parse(process.env.WARREN_LAUNCH_OPTIONS).dataDir)';
    const { program } = startLauncher(electron, {}, ['--ephemeral']);
    expect(await program.ended).toBe(0);
    expect(program.output).toMatch(/warren-\w{6}\n$/);
    expect(existsSync(program.output.trim())).toBe(false);
  });

  test('with nobody to ask, does not move from a busy port', async () => {
    const port = String(await busyPort());
    const { program } = startLauncher(undefined, {}, ['--http-port', port]);
    expect(await program.ended).toBe(1);
    expect(program.output).toContain(`Port ${port}`);
  });
});
