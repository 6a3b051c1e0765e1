import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { freePorts } from '../../bench/peers.ts';
import { expect, expectAccessible, test } from '../support/studio.ts';

const STOMPJS = new URL('../../node_modules/@stomp/stompjs/esm6/', import.meta.url);

test("Web STOMP is switched on in Settings, and the Connect page's program runs in a browser", async ({
  page,
  context,
  warren,
  openStudio,
}) => {
  const [port] = await freePorts(1);
  await warren.api('PUT', '/api/warren/plugins', { enable: ['rabbitmq_stomp'], ports: { stomp: 0, stomps: 0 } });
  await openStudio('/settings');
  await page.getByLabel('Port for Web STOMP').fill(String(port));
  await page.getByRole('checkbox', { name: 'Web STOMP' }).check();
  await expect(page.getByText(`ws://localhost:${port}/ws`)).toBeVisible();
  await expectAccessible(page);

  await page.goto(`${warren.httpUrl}/#/connect`);
  await page.getByRole('combobox', { name: 'Protocol' }).selectOption('Web STOMP');
  await expect(page.getByRole('tabpanel')).toContainText(`brokerURL: "ws://localhost:${port}/ws"`);
  const [{ files }] = await warren.api('GET', '/api/warren/snippets?plugin=rabbitmq_web_stomp');
  // The import map does here what the snippet leaves to Vite.
  const map = '<script type="importmap">{"imports":{"@stomp/stompjs":"/lib/index.js"}}</script>';
  const devServer = createServer(({ url = '' }, response) => {
    response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
    if (url.startsWith('/lib/')) response.end(readFileSync(new URL(url.slice('/lib/'.length), STOMPJS)));
    else response.end(url === '/hello.js' ? files[0].code : files[1].code.replace('<script', `${map}<script`));
  }).listen(0, '127.0.0.1');
  await once(devServer, 'listening');
  try {
    const app = await context.newPage();
    await app.goto(`http://127.0.0.1:${devServer.address().port}/`);
    await expect(app.locator('body')).toHaveText('Received: Hello from a browser');
    await app.close();
  } finally {
    devServer.close().closeAllConnections();
  }
  await expect(page.getByText('STOMP client 1')).toBeVisible();

  await page.goto(`${warren.httpUrl}/#/settings`);
  await page.getByRole('checkbox', { name: 'STOMP', exact: true }).uncheck();
  await expect(page.getByRole('checkbox', { name: 'Web STOMP' })).not.toBeChecked();

  const squatter = createServer().listen(port, '127.0.0.1');
  try {
    await once(squatter, 'listening');
    await page.goto(`${warren.httpUrl}/#/connect`);
    await page.getByRole('combobox', { name: 'Protocol' }).selectOption('Web STOMP');
    await page.getByRole('button', { name: 'Turn on' }).click();
    const refusal = page.getByRole('alert').filter({ hasText: `Port ${port} (Web STOMP) is already in use` });
    await refusal.getByRole('link').click();
    await expect(page.getByLabel('Port for Web STOMP')).toBeVisible();
  } finally {
    squatter.close();
  }
});
