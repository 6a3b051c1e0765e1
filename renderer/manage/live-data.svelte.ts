import type { VhostState } from '#broker/contract';
import { HttpError, load, type Query, type Resource, resource, session, type Url } from '../api/index.ts';
import { feed } from '../api/feed.svelte.ts';
import { t } from '../i18n/index.ts';

const REFRESH_MS = 1000;

let changes = $state(0);

/** Tells every table and detail page that the broker has changed, so that none waits for its next refresh. */
export function changed(): void {
  changes += 1;
  void session.refresh();
}

/** Loads a value every second, and at once after `changed`. */
export function live<T>(read: () => Promise<T>): Resource<T> {
  const readAfter = $derived({ changes, read });
  return resource(() => readAfter.read(), REFRESH_MS);
}

/** Turns the studio's feed to the vhost of the object on show, for as long as the calling component lives. */
export function follow(vhost: () => string): { readonly state: VhostState | undefined } {
  const name = $derived(vhost());
  $effect(() => session.borrow(name));
  return {
    get state(): VhostState | undefined {
      return feed.state?.vhost === name ? feed.state : undefined;
    },
  };
}

/** Loads one object, or gives null when it does not exist. */
export async function find<T>(url: Url<T>, query?: Query): Promise<T | null> {
  try {
    return await load(url, query);
  } catch (error) {
    if (error instanceof HttpError && error.status === 404) return null;
    throw error;
  }
}

/** The API's PUT replaces what is there, which a form for something new must not do. */
export async function checkIsNew(url: Url<unknown>): Promise<void> {
  if (await find(url)) throw new Error(t('manage.exists'));
}
