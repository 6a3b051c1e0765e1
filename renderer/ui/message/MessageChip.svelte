<script lang="ts">
  import { t } from '../../i18n/index.ts';
  import { messageColour } from './message-colour.ts';

  interface Props {
    number: number;
    /** An outline marks a copy that a consumer holds. */
    outlined?: boolean;
    onclick?: () => void;
  }

  const { number, outlined = false, onclick }: Props = $props();
</script>

{#if onclick}
  <button
    type="button"
    class={['chip', { outlined }]}
    style:--colour={messageColour(number)}
    aria-label={t('ui.message', { number })}
    {onclick}
  >
    {number}
  </button>
{:else}
  <span class={['chip', { outlined }]} style:--colour={messageColour(number)}>{number}</span>
{/if}

<style>
  .chip {
    display: inline-block;
    flex: none;
    min-width: 24px;
    height: 18px;
    padding: 0 5px;
    border: 0;
    border-radius: 5px;
    background: var(--colour);
    color: #fff;
    font: 650 11px/18px var(--font);
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
  .outlined {
    background: var(--surface);
    box-shadow: inset 0 0 0 1.5px var(--colour);
    color: var(--text);
  }
</style>
