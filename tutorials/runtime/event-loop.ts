/** The browser's own timers, which do not keep the program alive. */
export const browser = {
  setTimeout: setTimeout.bind(globalThis),
  setInterval: setInterval.bind(globalThis),
  clearTimeout: clearTimeout.bind(globalThis),
};

/** As in Node, the program exits once it has no timer and no socket left. */
export const handles = new Set<object>();

type Callback = (...args: unknown[]) => void;

const timers = new Map<number, Timeout>();
let lastTimerId = 0;

/** Node's timer object, where the browser has only a number. */
class Timeout {
  readonly #id = ++lastTimerId;
  readonly #schedule: () => NodeJS.Timeout;
  #scheduled: NodeJS.Timeout | undefined;
  #hasRef = true;

  constructor(repeats: boolean, callback: Callback, delayMs: number | undefined, args: unknown[]) {
    if (typeof callback !== 'function') throw new TypeError('The "callback" argument must be of type function');
    const fire = (): void => {
      if (!repeats) this.close();
      callback.apply(this, args);
    };
    this.#schedule = () => (repeats ? browser.setInterval : browser.setTimeout)(fire, delayMs);
    this.refresh();
  }

  refresh(): this {
    browser.clearTimeout(this.#scheduled);
    this.#scheduled = this.#schedule();
    timers.set(this.#id, this);
    return this.#hasRef ? this.ref() : this;
  }

  close(): void {
    browser.clearTimeout(this.#scheduled);
    timers.delete(this.#id);
    handles.delete(this);
  }

  ref(): this {
    this.#hasRef = true;
    if (timers.has(this.#id)) handles.add(this);
    return this;
  }

  unref(): this {
    this.#hasRef = false;
    handles.delete(this);
    return this;
  }

  hasRef(): boolean {
    return this.#hasRef;
  }

  [Symbol.toPrimitive](): number {
    return this.#id;
  }
}

const clear = (timer: unknown): void => timers.get(Number(timer))?.close();

// A message comes round in the next turn, where nested timeouts would wait 4 ms each.
const { port1: immediateDue, port2: askForImmediate } = new MessageChannel();
const immediates: (() => void)[] = [];
immediateDue.addEventListener('message', () => {
  const run = immediates.shift();
  if (run && handles.delete(run)) run();
});
immediateDue.start();

export const nodeTimers = {
  setTimeout: (callback: Callback, ms?: number, ...args: unknown[]): Timeout => new Timeout(false, callback, ms, args),
  setInterval: (callback: Callback, ms?: number, ...args: unknown[]): Timeout => new Timeout(true, callback, ms, args),
  clearTimeout: clear,
  clearInterval: clear,
  setImmediate(callback: Callback, ...args: unknown[]): object {
    const run = (): void => callback(...args);
    immediates.push(run);
    handles.add(run);
    askForImmediate.postMessage(null);
    return run;
  },
  clearImmediate: (immediate: object): void => void handles.delete(immediate),
};
