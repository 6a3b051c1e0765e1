<script lang="ts">
  import { t } from '../i18n/index.ts';
  import { messageColour } from './message-colour.ts';

  interface Props {
    number: number;
    onclick?: () => void;
  }

  const { number, onclick }: Props = $props();
</script>

{#if onclick}
  <button
    type="button"
    class="chip"
    style:background={messageColour(number)}
    aria-label={t('ui.message', { number })}
    {onclick}
  >
    {number}
  </button>
{:else}
  <span class="chip" style:background={messageColour(number)}>{number}</span>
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
    color: #fff;
    font: 650 11px/18px var(--font);
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
</style>
