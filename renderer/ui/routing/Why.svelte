<script lang="ts">
  import type { BindingVerdict, Explanation } from '#broker/contract';
  import { formatNumber, t } from '../../i18n/index.ts';
  import { Rich } from '../index.ts';
  import { exchangeLabel } from '../topology/names.ts';
  import Verdict from './Verdict.svelte';

  interface Props {
    explanation: Explanation;
  }

  const { explanation }: Props = $props();

  const MOST_SHOWN = 30;

  function rank({ id, matched }: BindingVerdict): number {
    return matched ? 0 : id === explanation.nearestMiss ? 1 : 2;
  }

  const shown = $derived(explanation.bindings.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN));
  const omitted = $derived(explanation.omitted + explanation.bindings.length - shown.length);
  const hasSeveralMisses = $derived(explanation.bindings.filter(({ matched }) => !matched).length > 1);
</script>

{#each explanation.hops as hop, index (index)}
  {const verdicts = $derived(shown.filter(({ source }) => source === hop.exchange))}
  <section>
    <h3 class="small muted">
      {t(`inspector.why.via.${hop.via}`, { exchange: exchangeLabel(hop.exchange), type: hop.type, from: hop.from })}
    </h3>
    <ul class="plain-list">
      {#each verdicts as verdict (verdict.id)}
        <Verdict
          {verdict}
          isNearestMiss={verdict.id === explanation.nearestMiss &&
            (hasSeveralMisses || explanation.queues.length === 0)}
        />
      {/each}
    </ul>
    {#if verdicts.length === 0 && omitted === 0}
      <p class="small">
        <Rich
          key={hop.exchange === '' ? 'inspector.why.noSuchQueue' : 'inspector.why.unbound'}
          values={{ key: explanation.routingKey }}
        />
      </p>
    {/if}
  </section>
{/each}
{#if omitted > 0}<p class="small muted">{t('inspector.why.omitted', { omitted: formatNumber(omitted) })}</p>{/if}

<style>
  h3 {
    font-weight: 560;
    overflow-wrap: anywhere;
  }
</style>
