<script lang="ts">
  import { Command } from 'bits-ui';
  import { formatNumber, t } from '../i18n/index.ts';
  import Dialog from './Dialog.svelte';
  import { attempt } from './toast.svelte.ts';
  import type { MenuItem } from './types.ts';

  /** A dialog that finds one of many things by any part of its name. */
  interface Props {
    title: string;
    items: readonly MenuItem[];
    /** This says what to do next when there are no items at all. */
    nothing?: string;
    onclose: () => void;
  }

  const { title, items, nothing, onclose }: Props = $props();

  const MOST_SHOWN = 30;

  let query = $state('');
  const found = $derived.by(() => {
    const wanted = query.trim().toLowerCase();
    const words = wanted.split(/\s+/);
    const rank = ({ label }: MenuItem): number =>
      Number(label.toLowerCase() === wanted) + Number(label.toLowerCase().startsWith(wanted));
    return items
      .filter(({ label, hint = '' }) => words.every((word) => `${label} ${hint}`.toLowerCase().includes(word)))
      .sort((a, b) => rank(b) - rank(a));
  });

  function choose(item: MenuItem): void {
    // The finder closes first, since the item may open a dialog of its own.
    onclose();
    void attempt(() => item.run());
  }
</script>

<Dialog {title} width={560} {onclose}>
  <Command.Root class="stack tight" label={title} shouldFilter={false} vimBindings={false}>
    <Command.Input placeholder={t('ui.typeName')} bind:value={query} />
    <Command.List class="finder-list" tabindex={0} aria-label={title}>
      <Command.Viewport>
        {#each found.slice(0, MOST_SHOWN) as item, index (`${index} ${item.label} ${item.hint ?? ''}`)}
          <Command.Item class="row finder-item" value="{index} {item.label}" onSelect={() => choose(item)}>
            {#if item.icon}<item.icon size={15} aria-hidden="true" />{/if}
            <span class="grow truncate">{item.label}</span>
            <span class="small muted truncate hint">{item.hint}</span>
          </Command.Item>
        {/each}
      </Command.Viewport>
    </Command.List>
    {#if found.length === 0}<p class="muted">{(items.length === 0 && nothing) || t('ui.noMatch')}</p>{/if}
    {#if found.length > MOST_SHOWN}<p class="small muted">
        {t('ui.more', { more: formatNumber(found.length - MOST_SHOWN) })}
      </p>{/if}
  </Command.Root>
</Dialog>

<style>
  :global(.finder-list) {
    max-height: 340px;
    overflow: auto;
  }
  :global(.finder-item) {
    padding: 6px 9px;
    border-radius: var(--radius);
    cursor: pointer;
  }
  :global(.finder-item[data-selected]) {
    background: var(--accent-soft);
  }
  .hint {
    flex: none;
    max-width: 55%;
  }
</style>
