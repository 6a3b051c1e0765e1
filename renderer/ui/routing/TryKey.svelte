<script lang="ts">
  import type { Explanation } from '#broker/contract';
  import { untrack } from 'svelte';
  import { resource, type Source } from '../../api/index.ts';
  import { formatList, t } from '../../i18n/index.ts';
  import { FieldRows, TextField, toRows, toTable } from '../index.ts';
  import Why from './Why.svelte';

  interface Props {
    vhost: string;
    exchange: string;
    source: Source;
    usesHeaders: boolean;
    /** The fields start from these values, and nothing is asked until the user changes them. */
    from?: { routingKey: string; headers: Record<string, unknown> };
    onanswer?: (explanation: Explanation | undefined) => void;
  }

  const { vhost, exchange, source, usesHeaders, from, onanswer }: Props = $props();

  const MOST_NAMED = 8;

  const start = untrack(() => ({ key: from?.routingKey ?? '', rows: toRows(from?.headers) }));
  const untouched = JSON.stringify(start);
  const trial = $state(start);

  const answer = resource(async () => {
    if (JSON.stringify(trial) === untouched) return undefined;
    return source.explain(vhost, exchange, {
      routing_key: trial.key,
      headers: usesHeaders ? toTable(trial.rows) : undefined,
    });
  }, 2000);

  $effect(() => {
    onanswer?.(answer.value);
    return () => onanswer?.(undefined);
  });
</script>

<section class="card stack tight">
  <h3 class="eyebrow">{t('inspector.try.title')}</h3>
  <TextField
    label={t('inspector.try.label')}
    hideLabel
    placeholder={t('build.routingKey')}
    mono
    bind:value={trial.key}
  />
  {#if usesHeaders}<FieldRows label={t('build.headers')} bind:rows={trial.rows} />{/if}
  <div role="status">
    {#if answer.error}
      <p class="bad">{answer.error}</p>
    {:else if answer.value?.queues.length === 0}
      <p class="bad">{t('inspector.try.nowhere')}</p>
    {:else if answer.value}
      {const { queues } = $derived(answer.value)}
      <p class="good">
        {t('inspector.try.reaches', { queues: formatList(queues.slice(0, MOST_NAMED)) })}{queues.length > MOST_NAMED
          ? ` +${queues.length - MOST_NAMED}`
          : ''}
      </p>
    {/if}
  </div>
  {#if answer.value && !answer.error}<Why explanation={answer.value} />{/if}
</section>

<style>
  section {
    padding: 10px;
    overflow-wrap: anywhere;
  }
</style>
