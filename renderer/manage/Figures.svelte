<script lang="ts">
  import { formatNumber } from '../i18n/index.ts';

  interface Props {
    figures: [label: string, value: number | undefined, href?: string][];
  }

  const { figures }: Props = $props();
</script>

<dl class="cards" style:--narrowest="100px">
  {#each figures as [label, value, href] (label)}
    <div class="card">
      <dt class="muted small">
        {#if href}<a {href}>{label}</a>{:else}{label}{/if}
      </dt>
      <dd class="numeric">{value === undefined ? '–' : formatNumber(value)}</dd>
    </div>
  {/each}
</dl>

<style>
  .card {
    position: relative;
    display: grid;
    align-content: space-between;
    padding: 10px 14px;
  }
  .card:has(a:hover) {
    border-color: var(--accent-line);
  }
  dd {
    font-size: 22px;
    font-weight: 650;
    line-height: 1.3;
  }
  a {
    color: inherit;
    text-decoration: none;
  }
  a::after {
    position: absolute;
    inset: 0;
    content: '';
  }
</style>
