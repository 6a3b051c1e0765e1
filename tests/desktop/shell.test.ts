import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { expect, test } from 'vitest';
import { busyPort, launch, scratchDir, scratchFile, scratchWarren } from '../support/scratch.ts';

const FREE = { amqp: 0, amqps: 0, http: 0 };

function spawnShell({ dataDir = scratchDir(), ports = FREE, env = {}, configFile } = {}) {
  const program = launch(process.execPath, [join(import.meta.dirname, 'run-shell.js')], {
    env: { ...env, WARREN_LAUNCH_OPTIONS: JSON.stringify({ dataDir, ports, configFile }) },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  return { program, dataDir };
}

async function startShell(options?) {
  const { program, dataDir } = spawnShell(options);
  await once(program.child, 'message');
  /** Runs a function inside the shell's process, with the stand-in as its argument. */
  const inside = async (look) => {
    program.child.send({ source: String(look) });
    return (await once(program.child, 'message'))[0].value;
  };
  const hostFile = () => JSON.parse(readFileSync(join(dataDir, 'host.json'), 'utf8'));
  return {
    program,
    dataDir,
    inside,
    hostFile,
    api: (method, path, body) =>
      fetch(`http://127.0.0.1:${hostFile().ports.http}/api/warren/${path}`, {
        method,
        headers: { authorization: `Bearer ${hostFile().token}` },
        body: JSON.stringify(body),
      }),
    trayLabels: () => inside(({ desk }) => desk.trays[0].menu.map((item) => item.label)),
    // A window whose page is slow is shown before it has loaded.
    shown: () =>
      expect.poll(() => inside(({ desk }) => desk.windows[0]?.visible && desk.windows[0].url !== '')).toBe(true),
    async dialog() {
      await expect.poll(() => inside(({ desk }) => desk.dialogs.length)).toBe(1);
      return inside(({ desk }) => desk.dialogs[0]);
    },
    acceptDialog: () => inside(({ desk }) => desk.dialogs.pop().answer(0)),
    quit() {
      program.child.send({ source: String(({ app }) => app.quit()) });
      return program.ended;
    },
  };
}

test('shows the studio logged in, in a window that cannot leave it', async () => {
  const shell = await startShell();
  await shell.shown();
  const window = await shell.inside(({ desk }) => {
    const [{ url, page, options }] = desk.windows;
    return { url, page, options };
  });
  expect(window.page).toContain('<title>Warren');
  expect(window.options.webPreferences).toEqual({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    spellcheck: false,
  });
  const login = await shell.api('POST', 'session', { launchToken: window.url.split('#launch=')[1] });
  expect(login.status).toBe(200);

  expect(
    await shell.inside(({ desk, attempt }) => {
      const [window] = desk.windows;
      const targets = [window.url, 'https://example.org/a', 'file:///etc/hosts', 'http://localhost:1/'];
      return {
        navigations: targets.map((url) => attempt(window.webContents, 'will-navigate', { url })),
        popups: ['https://example.org/b', 'smb://share'].map((url) => window.openWindow({ url }).action),
        opened: desk.opened,
        permissions: ['clipboard-sanitized-write', 'media'].map((name) => window.checkPermission(null, name)),
      };
    }),
  ).toEqual({
    navigations: [true, false, false, false],
    popups: ['deny', 'deny'],
    opened: ['https://example.org/a', 'https://example.org/b'],
    permissions: [true, false],
  });
});

test('has menus and a tray that follow the host, and stays awake only for a lesson', async () => {
  const shell = await startShell();
  await shell.shown();
  const { amqp } = shell.hostFile().ports;
  const url = `amqp://guest:guest@localhost:${amqp}/%2F`;
  expect(await shell.trayLabels()).toEqual(expect.arrayContaining([`Broker running on port ${amqp}`, url]));
  expect(await shell.inside(({ desk }) => desk.menu.map((item) => item.role))).toEqual(
    expect.arrayContaining(['editMenu', 'windowMenu']),
  );
  await shell.inside(({ desk }) => desk.trays[0].menu.find((item) => item.label === 'Copy connection URL').click());
  expect(await shell.inside(({ desk }) => desk.clipboard)).toBe(url);

  await shell.api('PATCH', 'preferences', { language: 'zh-CN', theme: 'dark' });
  await expect.poll(shell.trayLabels).toContain('退出');
  expect(await shell.inside(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');

  expect(
    await shell.inside(async ({ desk, app }) => {
      const [window] = desk.windows;
      const held = [desk.blockers.size];
      await window.loadURL(new URL('/#/learn/hello-world', window.url).href);
      held.push(desk.blockers.size);
      window.minimize();
      held.push(desk.blockers.size);
      app.emit('second-instance');
      return { held, raised: window.focused && !window.minimized, windows: desk.windows.length };
    }),
  ).toEqual({ held: [0, 1, 0], raised: true, windows: 1 });
});

test('flushes on quit, and comes back where it was', async () => {
  const first = await startShell();
  await first.shown();
  const client = await connect(`amqp://127.0.0.1:${first.hostFile().ports.amqp}`);
  const closed = new Promise((resolve) => client.on('error', () => undefined).on('close', resolve));
  const channel = await client.createChannel();
  await channel.assertQueue('kept');
  channel.sendToQueue('kept', Buffer.from('unconfirmed'), { persistent: true });
  await channel.checkQueue('kept');
  await first.inside(({ desk }) => (desk.windows[0].bounds = { x: 30, y: 40, width: 1000, height: 700 }));
  expect(await first.quit()).toBe(0);
  expect(await closed).toMatchObject({ code: 320 });
  expect(existsSync(join(first.dataDir, 'host.json'))).toBe(false);

  const second = await startShell({ dataDir: first.dataDir });
  await second.shown();
  expect(await second.inside(({ desk }) => desk.windows[0].bounds)).toEqual({ x: 30, y: 40, width: 1000, height: 700 });
  const again = await connect(`amqp://127.0.0.1:${second.hostFile().ports.amqp}`);
  expect(await (await again.createChannel()).checkQueue('kept')).toMatchObject({ messageCount: 1 });
  await again.close();
  await second.quit();

  const unplugged = { bounds: { x: 5000, y: 0, width: 1000, height: 700 } };
  writeFileSync(join(first.dataDir, 'desktop/window.json'), JSON.stringify(unplugged));
  const third = await startShell({ dataDir: first.dataDir });
  await third.shown();
  expect(await third.inside(({ desk }) => desk.windows[0].bounds.x)).toBe(0);
});

test('names a busy port, and moves only when the user agrees', async () => {
  const busy = await busyPort();
  const shell = await startShell({ ports: { ...FREE, amqp: busy } });
  const dialog = await shell.dialog();
  expect(dialog.message).toBe(`Port ${busy} is already in use`);
  expect(await shell.inside(({ desk }) => desk.windows.length)).toBe(0);

  await shell.acceptDialog();
  await shell.shown();
  const { amqp } = shell.hostFile().ports;
  expect(dialog.buttons).toEqual([`Use ${amqp}`, 'Try again', 'Quit']);
  const snippets = await (await shell.api('GET', 'snippets')).json();
  for (const { files } of snippets) expect(files[0].code).toContain(String(amqp));
  expect(JSON.parse(readFileSync(join(shell.dataDir, 'settings.json'), 'utf8')).ports).toEqual({ amqp });
});

test('offers a restart when the broker or the page dies', async () => {
  const shell = await startShell();
  await shell.shown();
  const firstUrl = await shell.inside(({ desk }) => desk.windows[0].url);
  await shell.inside(({ workers }) => workers.at(-1).terminate());
  expect((await shell.dialog()).buttons).toEqual(['Restart the broker', 'Quit']);
  expect(await shell.trayLabels()).toContain('Broker stopped');
  await shell.acceptDialog();
  await expect.poll(() => shell.inside(({ desk }) => desk.windows[0].url)).not.toBe(firstUrl);
  await (await connect(`amqp://127.0.0.1:${shell.hostFile().ports.amqp}`)).close();

  await shell.inside(({ desk }) => desk.windows[0].webContents.emit('render-process-gone', {}, { reason: 'oom' }));
  expect((await shell.dialog()).buttons).toEqual(['Reload the window', 'Open in a browser', 'Quit']);
});

test('says so when `warren serve` has the data directory', async () => {
  const { dataDir } = await scratchWarren();
  const shell = await startShell({ dataDir, env: { STAND_IN_LOCALE: 'zh-CN' } });
  expect(await shell.dialog()).toMatchObject({ message: 'Warren 无法启动', detail: expect.stringContaining(dataDir) });
});

test('a second instance quits without starting a broker', async () => {
  const { program, dataDir } = spawnShell({ env: { STAND_IN_SECOND_INSTANCE: '1' } });
  expect(await program.ended).toBe(0);
  expect(program.output).toContain('open already');
  expect(existsSync(join(dataDir, 'session.key'))).toBe(false);
});

test('shows a window that fits the screen even if it never paints while hidden, as on Wayland', async () => {
  const shell = await startShell({
    env: { STAND_IN_WAYLAND: '1' },
    configFile: scratchFile('a.conf', 'hipe_compile = true'),
  });
  await shell.shown();
  expect(await shell.inside(({ desk }) => desk.windows[0].bounds)).toMatchObject({ width: 1366, height: 740 });
  expect(await shell.inside(({ desk }) => desk.lockedIn)).toBe(join(shell.dataDir, 'desktop'));
  await expect.poll(() => shell.program.output).toMatch(/hipe_compile is ignored[^]*warren: shown/);
});

test('offers the browser when the page does not load, and keeps the token out of the dialog', async () => {
  const shell = await startShell({ env: { STAND_IN_LOAD_ERROR: 'ERR_BLOCKED_BY_ADMINISTRATOR' } });
  const { detail } = await shell.dialog();
  expect(detail).toContain('ERR_BLOCKED_BY_ADMINISTRATOR');
  expect(detail).not.toContain('launch=');
  await shell.inside(({ desk }) => desk.dialogs.pop().answer(1));
  await expect.poll(() => shell.inside(({ desk }) => desk.opened[0])).toMatch(/^http:\/\/localhost:\d+\/#launch=/);
});

test('says in a dialog that the data directory cannot be made', async () => {
  const dataDir = join(scratchFile('in-the-way', ''), 'data');
  const shell = await startShell({ dataDir });
  expect(await shell.dialog()).toMatchObject({
    message: 'Warren cannot start',
    detail: expect.stringContaining(dataDir),
  });
});

test("flushes and quits at the launcher's word, with no signal, as on Windows", async () => {
  const shell = await startShell();
  await shell.shown();
  const client = await connect(`amqp://127.0.0.1:${shell.hostFile().ports.amqp}`);
  const closed = new Promise((resolve) => client.on('error', () => undefined).on('close', resolve));
  shell.program.child.send('warren: quit');
  expect(await closed).toMatchObject({ code: 320 });
  expect(await shell.program.ended).toBe(0);
});
