import { getContext, setContext } from 'svelte';

const KEY = Symbol('plain view');

/** Has the workbench inside this component leave out the controls that a newcomer does not need yet. */
export function providePlainView(isPlain: () => boolean): void {
  setContext(KEY, isPlain);
}

export function usePlainView(): () => boolean {
  return getContext<(() => boolean) | undefined>(KEY) ?? (() => false);
}
