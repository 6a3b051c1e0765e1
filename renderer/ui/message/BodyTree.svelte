<script lang="ts">
  import type { Json } from '#broker/contract';
  import { formatNumber, t } from '../../i18n/index.ts';
  import { Button } from '../index.ts';
  import BodyTree from './BodyTree.svelte';

  interface Props {
    value: Json;
    depth?: number;
  }

  const { value, depth = 0 }: Props = $props();

  const ENTRIES_AT_ONCE = 100;
  const OPEN_DEPTH = 3;
  /** Only the branches of a short list start open, so that a large body draws little. */
  const MOST_OPEN = 20;
  const LONGEST_TEXT = 2000;

  const isBranch = (item: Json): boolean => typeof item === 'object' && item !== null;
  const sizeOf = (item: Json): number => Object.keys(item as object).length;

  const entries = $derived(Object.entries(value as Record<string, Json>));
  const startsOpen = $derived(depth < OPEN_DEPTH && entries.length <= MOST_OPEN >> depth);
  let shown = $state(ENTRIES_AT_ONCE);
  let toggled = $state<boolean[]>([]);

  function literal(item: Json): string {
    const text = JSON.stringify(item);
    return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  }
</script>

<ul class="plain-list mono">
  {#each entries.slice(0, shown) as [name, item], index (index)}
    <li>
      {#if isBranch(item) && sizeOf(item) > 0}
        <details
          open={toggled[index] ?? startsOpen}
          ontoggle={({ currentTarget }) => (toggled[index] = currentTarget.open)}
        >
          <summary>
            {name} <span class="muted">{Array.isArray(item) ? `[${sizeOf(item)}]` : `{${sizeOf(item)}}`}</span>
          </summary>
          {#if toggled[index] ?? startsOpen}<BodyTree value={item} depth={depth + 1} />{/if}
        </details>
      {:else}
        <div class="leaf">{name}: <span class={typeof item === 'string' ? 'text' : 'other'}>{literal(item)}</span></div>
      {/if}
    </li>
  {/each}
  {#if entries.length > shown}
    <li class="leaf">
      <Button size="small" onclick={() => (shown += 10 * ENTRIES_AT_ONCE)}>
        {t('inspector.body.more', { rest: formatNumber(entries.length - shown) })}
      </Button>
    </li>
  {/if}
</ul>

<style>
  ul {
    font-size: 12px;
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
  summary {
    cursor: pointer;
  }
  details > :global(ul) {
    margin-left: 3px;
    padding-left: 8px;
    border-left: 1px solid var(--border);
  }
  .leaf {
    padding-left: 12px;
  }
  .text {
    color: var(--good);
  }
  .other {
    color: var(--info);
  }
</style>
