<script lang="ts">
  import type { ActorCounts, ActorStatus } from '#tutorials/contract';
  import { formatNumber, t } from '../i18n/index.ts';
  import { Badge } from '../ui/index.ts';

  interface Props {
    actors: readonly ActorStatus[];
  }

  const { actors }: Props = $props();

  const TROUBLE = new Set(['nacked', 'returned', 'timeouts', 'failed', 'skipped']);
  const SHOWN = 6;

  function risen(counts: ActorCounts): [keyof ActorCounts, number][] {
    return (Object.entries(counts) as [keyof ActorCounts, number][]).filter(([, count]) => count > 0);
  }
</script>

<section class="card flat stack tight" aria-labelledby="spotlight">
  <h3 id="spotlight" class="eyebrow">{t('learn.spotlight.title')}</h3>
  {#each actors as { actor, state, counts, held, recent } (actor.name)}
    <div class="row wrap">
      <strong>{actor.name}</strong>
      {#each risen(counts) as [name, count] (name)}
        <Badge tone={TROUBLE.has(name) ? 'warn' : 'neutral'}>
          {t(`learn.spotlight.${name}`, { number: formatNumber(count) })}
        </Badge>
      {:else}
        <span class="small muted">{t('learn.spotlight.idle')}</span>
      {/each}
      {#if state === 'blocked'}<Badge tone="bad">{t('learn.spotlight.blocked')}</Badge>{/if}
    </div>
    {#if recent.length > 0}
      <div class="row wrap small">
        {#each recent.slice(-SHOWN) as body, index (index)}<code>{body}</code>{/each}
      </div>
    {/if}
    {#if actor.kind === 'consumer' && actor.ack === 'hand' && held[0]}
      <div class="row wrap small">
        <span class="muted">{t('learn.spotlight.holding')}</span>
        <code>{held[0].preview}</code>
        {#if held[0].redelivered}<Badge tone="warn">{t('learn.spotlight.redelivered')}</Badge>{/if}
      </div>
    {/if}
  {/each}
</section>

<style>
  .row {
    gap: 4px 6px;
  }
</style>
