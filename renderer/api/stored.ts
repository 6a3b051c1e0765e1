/** Keeps a value for each vhost in one of the browser's stores. The format's version is part of the key. */
export class Stored<Value> {
  readonly #store: Storage;
  readonly #prefix: string;

  constructor(store: Storage, name: string, version: number) {
    this.#store = store;
    this.#prefix = `warren.${name}.${version}:`;
  }

  read(vhost: string): Value | undefined {
    const text = this.#store.getItem(this.#prefix + vhost);
    return text === null ? undefined : (JSON.parse(text) as Value);
  }

  /** Gives false when the browser has no room, and then nothing is kept. */
  write(vhost: string, value: Value): boolean {
    this.forget(vhost);
    try {
      this.#store.setItem(this.#prefix + vhost, JSON.stringify(value));
      return true;
    } catch (error) {
      if (error instanceof DOMException) return false;
      throw error;
    }
  }

  forget(vhost: string): void {
    this.#store.removeItem(this.#prefix + vhost);
  }
}
