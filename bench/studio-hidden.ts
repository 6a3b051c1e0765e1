import type { Browser, Page } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';

const SETTLE_MS = 2000;
const SAMPLE_MS = 5000;

interface Work {
  visibility: unknown;
  canvasFrames: number;
  layouts: number;
  cpuPercent: number;
}

/**
 * Opens what `page` shows in a second window, and measures its work while shown and while minimised.
 * Playwright makes its own pages visible for good, so this window is driven by the DevTools protocol alone.
 */
export async function shownAndHidden(browser: Browser, page: Page): Promise<{ shown: Work; hidden: Work }> {
  const devtools = await browser.newBrowserCDPSession();
  const { targetId } = await devtools.send('Target.createTarget', {
    url: page.url(),
    newWindow: true,
    width: 1280,
    height: 720,
  });
  const { sessionId } = await devtools.send('Target.attachToTarget', { targetId });
  const { windowId } = await devtools.send('Browser.getWindowForTarget', { targetId });

  async function send<Result>(method: string, params: object = {}): Promise<Result> {
    const answer = new Promise<{ message: string }>((resolve) =>
      devtools.once('Target.receivedMessageFromTarget', resolve),
    );
    await devtools.send('Target.sendMessageToTarget', {
      sessionId,
      message: JSON.stringify({ id: 1, method, params }),
    });
    return (JSON.parse((await answer).message) as { result: Result }).result;
  }

  async function evaluate(expression: string): Promise<unknown> {
    return (await send<{ result: { value: unknown } }>('Runtime.evaluate', { expression })).result.value;
  }

  async function counters(): Promise<Partial<Record<string, number>>> {
    const { metrics } = await send<{ metrics: { name: string; value: number }[] }>('Performance.getMetrics');
    return {
      ...Object.fromEntries(metrics.map(({ name, value }) => [name, value])),
      Frames: Number(await evaluate('drawn')),
    };
  }

  async function work(): Promise<Work> {
    await sleep(SETTLE_MS);
    const before = await counters();
    await sleep(SAMPLE_MS);
    const after = await counters();
    const rise = (name: string): number => (after[name] ?? 0) - (before[name] ?? 0);
    return {
      visibility: await evaluate('document.visibilityState'),
      canvasFrames: rise('Frames'),
      layouts: rise('LayoutCount') + rise('RecalcStyleCount'),
      cpuPercent: Math.round((rise('TaskDuration') * 100_000) / SAMPLE_MS),
    };
  }

  const login = await page.evaluate<string>('JSON.stringify(sessionStorage)');
  await page.goto('about:blank');
  await sleep(SETTLE_MS);
  await evaluate(`Object.assign(sessionStorage, ${login}); location.reload()`);
  await sleep(SETTLE_MS);
  await send('Performance.enable', { timeDomain: 'threadTicks' });
  await evaluate(`window.drawn = 0;
    const { clearRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.clearRect = function (...box) { drawn++; clearRect.apply(this, box); };`);
  const shown = await work();
  await devtools.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } });
  const hidden = await work();
  await devtools.send('Target.closeTarget', { targetId });
  return { shown, hidden };
}
