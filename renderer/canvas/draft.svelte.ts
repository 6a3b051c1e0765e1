import { untrack } from 'svelte';
import { Stored } from '../api/stored.ts';

type Unapplied = Record<string, unknown>;

/** Fields that have been changed and not applied are kept by their form's name, for as long as the tab lasts. */
const stored = new Stored<[string, Unapplied][]>(sessionStorage, 'drafts', 1);

function keep(vhost: string, name: string, unapplied: Unapplied): void {
  const others = (stored.read(vhost) ?? []).filter(([other]) => other !== name);
  stored.write(vhost, Object.keys(unapplied).length > 0 ? [...others, [name, unapplied]] : others);
}

/** Without a name, the drafts of all forms are forgotten. */
export function forgetDrafts(vhost: string, name?: string): void {
  if (name === undefined) stored.forget(vhost);
  else keep(vhost, name, {});
}

class Draft<Fields extends object> {
  readonly #saved: Unapplied;
  readonly fields: Fields;

  constructor(saved: Fields, unapplied: Unapplied | undefined) {
    this.#saved = structuredClone(saved) as Unapplied;
    this.fields = $state({ ...saved, ...unapplied });
  }

  get unapplied(): Unapplied {
    const differs = ([key, value]: [string, unknown]): boolean =>
      JSON.stringify(value) !== JSON.stringify(this.#saved[key]);
    return Object.fromEntries(Object.entries(this.fields).filter(differs));
  }

  get isChanged(): boolean {
    return Object.keys(this.unapplied).length > 0;
  }
}

/**
 * A form's own copy of a value. What has been typed stays until it is applied or discarded, also while the form is
 * closed. The other fields follow the value as it changes elsewhere.
 */
export function draftOf<Fields extends object>(
  vhost: string,
  name: string,
  read: () => Fields,
): { readonly current: Draft<Fields>; discard(): void } {
  let discards = $state(0);
  // Values are compared as text, so that an equal one from a later answer does not remake the fields under the cursor.
  const text = $derived(JSON.stringify(read()));
  const { draft } = $derived({ discards, draft: new Draft(JSON.parse(text) as Fields, untrack(storedFields)) });
  $effect(() => keep(vhost, name, draft.unapplied));

  function storedFields(): Unapplied | undefined {
    return stored.read(vhost)?.find(([other]) => other === name)?.[1];
  }

  return {
    get current(): Draft<Fields> {
      return draft;
    },
    discard(): void {
      forgetDrafts(vhost, name);
      discards++;
    },
  };
}
