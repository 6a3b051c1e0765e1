import type { Snippet } from 'svelte';

/** How a page changes the drawer. */
export interface DrawerOptions {
  /** A lesson adds its editor as a tab. The drawer turns to that tab each time that `wantedBy` changes to a value. */
  editor?: { panel: Snippet; wantedBy: unknown };
  /** An exam has its editor where the drawer would be. */
  isHidden?: boolean;
}
