import type { Store } from '../../core/index.ts';
import type { Bodies } from './bodies.ts';

/** The decoders and their libraries are loaded when a body first needs them. */
export class BodyLoader {
  loaded: Bodies | undefined;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  async load(): Promise<Bodies> {
    const { Bodies } = await import('./bodies.ts');
    return (this.loaded ??= new Bodies(this.#store));
  }
}
