export interface Choice<Item> {
  /** The item is undefined once it has gone. */
  readonly item: Item | undefined;
  id: string;
}

/**
 * What a picker holds, for a button that acts on it. It starts at the first item there is and moves only by hand, so
 * that nothing slips under the pointer when an item comes or goes.
 */
export function choiceAmong<Item extends { id: string }>(items: () => Item[]): Choice<Item> {
  let chosen = $state<string>();
  const item = $derived(items().find(({ id }) => id === chosen));

  $effect.pre(() => {
    chosen ??= items()[0]?.id;
  });

  return {
    get item(): Item | undefined {
      return item;
    },
    get id(): string {
      return item?.id ?? '';
    },
    set id(id: string) {
      chosen = id;
    },
  };
}
