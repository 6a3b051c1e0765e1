import type { ExchangeView, QueueView } from '#broker/contract';
import { createContext } from 'svelte';
import type { BindingSpec } from '../ui/topology/specs.ts';

/** The inspector's buttons make their changes through this, and know nothing of dialogs or undo. */
interface Editor {
  askForBinding(initial: Partial<BindingSpec>): void;
  askForJoin(): void;
  askToChange(old: QueueView | ExchangeView): void;
  purge(queue: string): Promise<void>;
  removeSelected(): Promise<void>;
  stopActor(name: string): Promise<void>;
  unbind(binding: BindingSpec): Promise<void>;
}

export const [useEditor, provideEditor] = createContext<Editor>();
