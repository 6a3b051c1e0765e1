<script lang="ts">
  import type { HeldMessage } from '#broker/contract';
  import { formatNumber } from '../../i18n/index.ts';
  import { MessageChip } from '../../ui/index.ts';
  import { useCanvas } from '../state.svelte.ts';
  import { slotCount } from './slots.ts';

  /** The first few messages that a node holds, and how many more there are. */
  interface Props {
    messages: readonly HeldMessage[];
    total: number;
    width?: number;
    /** Draws those that a consumer holds as outlines. */
    outlinesHeld?: boolean;
  }

  const { messages, total, width, outlinesHeld = false }: Props = $props();
  const canvas = useCanvas();

  const slots = $derived(slotCount(messages.at(-1)?.id ?? 0, width));
  const shown = $derived(messages.slice(0, total > slots ? slots - (total > 999 ? 2 : 1) : total));
  const rest = $derived(total - shown.length);
</script>

{#each shown as { id, consumer }, index (index)}
  <MessageChip
    number={id}
    outlined={outlinesHeld && consumer !== null}
    onclick={() => (canvas.selection = { kind: 'message', id })}
  />
{/each}
{#if rest > 0}<span class="rest numeric">{shown.length > 0 ? '+' : ''}{formatNumber(rest)}</span>{/if}

<style>
  .rest {
    padding: 0 3px;
    color: var(--muted);
    font-size: 11px;
    font-weight: 650;
  }
</style>
