<script lang="ts" generics="Id extends string">
  import { Tabs } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import Badge from './Badge.svelte';

  interface Props {
    label: string;
    tabs: readonly { id: Id; label: string; count?: number }[];
    value: Id;
    /** These controls stand at the end of the tab strip. */
    actions?: Snippet;
    children: Snippet<[Id]>;
  }

  let { label, tabs, value = $bindable(), actions, children }: Props = $props();
</script>

<Tabs.Root class="tabs" bind:value={() => value, (id) => (value = tabs.find((tab) => tab.id === id)?.id ?? value)}>
  <div class="row strip">
    <Tabs.List class="tab-list" aria-label={label}>
      {#each tabs as tab (tab.id)}
        <Tabs.Trigger class="tab" value={tab.id}>
          {tab.label}
          {#if tab.count}<Badge tone="warn">{tab.count}</Badge>{/if}
        </Tabs.Trigger>
      {/each}
    </Tabs.List>
    {@render actions?.()}
  </div>
  {#key value}<Tabs.Content class="tab-panel" {value}>{@render children(value)}</Tabs.Content>{/key}
</Tabs.Root>

<style>
  :global(.tabs) {
    display: flex;
    flex: 1 1 auto;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .strip {
    flex: none;
    gap: 6px;
    padding: 0 var(--tabs-inset, 0);
    box-shadow: inset 0 -1px var(--border);
  }
  .strip :global(.tab-list) {
    display: flex;
    flex: 1;
    gap: 16px;
    overflow-x: auto;
  }
  .strip :global(.tab) {
    display: flex;
    align-items: center;
    gap: 5px;
    height: 36px;
    padding: 2px 0 0;
    border: 0;
    border-bottom: 2px solid transparent;
    background: none;
    color: var(--muted);
    font-size: 13px;
    font-weight: 520;
    outline-offset: -2px;
    white-space: nowrap;
  }
  .strip :global(.tab:hover) {
    color: var(--text);
  }
  .strip :global(.tab[data-state='active']) {
    border-color: var(--accent-line);
    color: var(--text);
  }
  :global(.tab-panel) {
    flex: 1 1 auto;
    min-height: 0;
    overflow: auto;
    outline-offset: -2px;
  }
</style>
