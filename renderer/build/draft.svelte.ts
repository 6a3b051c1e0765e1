/** A form's own copy of a value. It starts again whenever the value changes elsewhere. */
class Draft<Fields> {
  readonly #saved: string;
  readonly fields: Fields;

  constructor(fields: Fields) {
    this.#saved = JSON.stringify(fields);
    this.fields = $state(fields);
  }

  get isChanged(): boolean {
    return JSON.stringify(this.fields) !== this.#saved;
  }
}

export function draftOf<Fields>(read: () => Fields): { readonly current: Draft<Fields> } {
  // Compared as text, so that an equal value from a later answer does not wipe what is being typed.
  const text = $derived(JSON.stringify(read()));
  const draft = $derived(new Draft(JSON.parse(text) as Fields));
  return {
    get current(): Draft<Fields> {
      return draft;
    },
  };
}
