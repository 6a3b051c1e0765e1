<script lang="ts">
  /** Shows labelled values on a card. One that is null or undefined is left out. */
  interface Props {
    title: string;
    facts: [label: string, value: string | null | undefined, href?: string][];
    /** This is shown in place of an empty list. */
    hint?: string;
    mono?: boolean;
  }

  const { title, facts, hint, mono = false }: Props = $props();

  const shown = $derived(facts.filter(([, value]) => value !== null && value !== undefined));
</script>

<section class="card stack tight" aria-label={title}>
  <h2 class="eyebrow">{title}</h2>
  {#if shown.length > 0}
    <dl class={['facts', { mono }]}>
      {#each shown as [label, value, href] (label)}
        <dt>{label}</dt>
        <dd>
          {#if href}<a {href}>{value}</a>{:else}{value}{/if}
        </dd>
      {/each}
    </dl>
  {:else}
    <p class="muted">{hint}</p>
  {/if}
</section>

<style>
  .mono {
    grid-template-columns: fit-content(62%) minmax(0, 1fr);
  }
</style>
