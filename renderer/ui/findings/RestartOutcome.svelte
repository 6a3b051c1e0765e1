<script lang="ts">
  import type { RestartPreview } from '#broker/contract';
  import { formatList, formatNumber, t } from '../../i18n/index.ts';

  interface Props {
    preview: RestartPreview;
  }

  const { preview }: Props = $props();

  const MOST_SHOWN = 12;

  type Row = RestartPreview['queues'][number];
  const lossOf = ({ survives, messages, surviving }: Row): number => Number(!survives) + messages - surviving;

  const queues = $derived(preview.queues.toSorted((a, b) => lossOf(b) - lossOf(a)));
  const losesNothing = $derived(!queues.some(lossOf) && preview.lostExchanges.length + preview.lostBindings === 0);
</script>

<div class="stack tight">
  {#if losesNothing}<p class="good">{t('coach.restart.nothingLost')}</p>{/if}
  {#if queues.length > 0}
    <table>
      <thead class="small muted">
        <tr>
          <th>{t('coach.restart.queue')}</th>
          <th>{t('coach.restart.outcome')}</th>
          <th>{t('coach.restart.kept')}</th>
          <th>{t('coach.restart.lost')}</th>
        </tr>
      </thead>
      <tbody class="numeric">
        {#each queues.slice(0, MOST_SHOWN) as { name, survives, messages, surviving } (name)}
          <tr>
            <th scope="row" class="mono break-anywhere">{name}</th>
            <td class={survives ? 'good' : 'bad'}>{t(survives ? 'coach.restart.survives' : 'coach.restart.goes')}</td>
            <td>{formatNumber(surviving)}</td>
            <td class={{ bad: messages > surviving }}>{formatNumber(messages - surviving)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
    {#if queues.length > MOST_SHOWN}<p class="muted">{t('coach.more', { count: queues.length - MOST_SHOWN })}</p>{/if}
  {/if}
  {#if preview.lostExchanges.length > 0}
    <p class="break-anywhere">{t('coach.restart.exchanges', { names: formatList(preview.lostExchanges) })}</p>
  {/if}
  {#if preview.lostBindings > 0}<p>{t('coach.restart.bindings', { count: preview.lostBindings })}</p>{/if}
  {#if preview.connections > 0}<p>{t('coach.restart.connections', { count: preview.connections })}</p>{/if}
</div>

<style>
  th,
  td {
    padding: 4px 12px 4px 0;
    border-bottom: 1px solid var(--border);
  }
</style>
