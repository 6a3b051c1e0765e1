import type { CDPSession, Page } from '@playwright/test';

/* The scripts that run in the page are text, since this folder is type-checked without the DOM. */

export function percentile(values: number[], share: number): number {
  return Math.round(
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? 0,
  );
}

/** Measures a studio that is open in Chromium. */
export class Probe {
  readonly page: Page;
  readonly #devtools: CDPSession;

  private constructor(page: Page, devtools: CDPSession) {
    this.page = page;
    this.#devtools = devtools;
  }

  static async attach(page: Page): Promise<Probe> {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    return new Probe(page, devtools);
  }

  /** Frames a second, and the CPU time that the page's thread spends on each. */
  async frames(ms: number): Promise<{ fps: number; p95Ms: number; cpuMsPerFrame: number }> {
    const before = await this.#metric('TaskDuration');
    const gaps = await this.page.evaluate<number[]>(`(async () => {
      const next = () => new Promise(requestAnimationFrame);
      const times = [await next()];
      while (times.at(-1) - times[0] < ${ms}) times.push(await next());
      return times.slice(1).map((time, index) => time - times[index]);
    })()`);
    const cpuMs = ((await this.#metric('TaskDuration')) - before) * 1000;
    return {
      fps: Math.round((gaps.length * 1000) / ms),
      p95Ms: percentile(gaps, 0.95),
      cpuMsPerFrame: Math.round((cpuMs / gaps.length) * 10) / 10,
    };
  }

  /** From the click on a node to the frame after the one that shows its inspector. */
  inspectMs(name: string): Promise<number> {
    return this.#clickMs(
      `Inspect ${name}`,
      `document.querySelector('aside h2')?.textContent === ${JSON.stringify(name)}`,
    );
  }

  /** From the click to the frame after the one that shows the broker's answer, which comes by the feed. */
  pauseMs(button: 'Pause' | 'Resume'): Promise<number> {
    const isPaused = `document.querySelector('header').textContent.includes('Deliveries paused')`;
    return this.#clickMs(button, button === 'Pause' ? isPaused : `!${isPaused}`);
  }

  /** From the click on a message in the list to the frame after the one that shows the broker's account of it. */
  messageMs(name: string): Promise<number> {
    return this.#clickMs(name, `document.querySelector('aside [role=tablist]')?.ariaLabel === ${JSON.stringify(name)}`);
  }

  /** From the start of an action to the first frame that draws a message. */
  async showsAfterMs(act: () => void): Promise<number> {
    await this.page.locator('canvas[data-messages="0"]').waitFor();
    await this.page.evaluate(`void (window.shown = new Promise((resolve) =>
      new MutationObserver(() => resolve(Date.now())).observe(document.querySelector('canvas'), { attributeFilter: ['data-messages'] })))`);
    const startedAt = Date.now();
    act();
    return (await this.page.evaluate<number>('window.shown')) - startedAt;
  }

  async heapMiB(): Promise<number> {
    await this.#devtools.send('HeapProfiler.collectGarbage');
    return Math.round(((await this.#metric('JSHeapUsedSize')) / 2 ** 20) * 10) / 10;
  }

  async layouts(): Promise<number> {
    return (await this.#metric('LayoutCount')) + (await this.#metric('RecalcStyleCount'));
  }

  async #clickMs(name: string, isAnswered: string): Promise<number> {
    await this.page
      .evaluate(`void (window.answered = new Promise((resolve) => addEventListener('pointerup', async ({ timeStamp }) => {
      do await new Promise(requestAnimationFrame);
      while (!(${isAnswered}));
      setTimeout(() => resolve(performance.now() - timeStamp));
    }, { once: true, capture: true })))`);
    await this.page.getByRole('button', { name, exact: true }).click({ position: { x: 20, y: 6 } });
    return this.page.evaluate<number>('window.answered');
  }

  async #metric(wanted: string): Promise<number> {
    const { metrics } = await this.#devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === wanted)?.value ?? 0;
  }
}
