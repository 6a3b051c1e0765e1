<script lang="ts">
  import { formatNumber, t, type Catalogue } from '../i18n/index.ts';

  type Name = keyof Catalogue['inspector']['figures'];

  /** Shows the `main` counters large, and of the others those that are not zero. */
  interface Props {
    counts: Partial<Record<Name, number>>;
    main: readonly Name[];
  }

  const { counts, main }: Props = $props();
  const others = $derived((Object.keys(counts) as Name[]).filter((name) => !main.includes(name) && counts[name]));
</script>

<dl class="main">
  {#each main as name (name)}
    <div>
      <dt class="small muted">{t(`inspector.figures.${name}`)}</dt>
      <dd class="numeric">{formatNumber(counts[name] ?? 0)}</dd>
    </div>
  {/each}
</dl>
{#if others.length > 0}
  <dl class="facts small">
    {#each others as name (name)}<dt>{t(`inspector.figures.${name}`)}</dt>
      <dd class="numeric">{formatNumber(counts[name] ?? 0)}</dd>{/each}
  </dl>
{/if}

<style>
  .main {
    display: flex;
    gap: 6px;
  }
  .main div {
    flex: 1;
    padding: 5px 9px;
    border-radius: var(--radius);
    background: var(--sunken);
  }
  .main dd {
    font-size: 16px;
    font-weight: 640;
    line-height: 1.3;
  }
</style>
