<script lang="ts">
  import { protocolTitle, type ClientView, type ConsumerView, type VhostState } from '#broker/contract';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { formatDateTime, formatNumber, t } from '../i18n/index.ts';
  import Facts from '../ui/Facts.svelte';
  import { exchangeLabel } from '../ui/topology/names.ts';
  import Figures from './Figures.svelte';

  interface Props {
    client: ClientView;
    consumer: ConsumerView | undefined;
    vhostState: VhostState;
  }

  const { client, consumer, vhostState }: Props = $props();
  const canvas = useCanvas();

  const publishers = $derived(
    [...vhostState.publishers.values()].filter((publisher) => publisher.client === client.id),
  );
</script>

{#if consumer}
  <Figures
    counts={{ delivered: consumer.counts.delivered, unacked: consumer.counts.unacked, acked: consumer.counts.acked }}
    main={['delivered', 'unacked', 'acked']}
  />
  <Facts
    facts={[
      [t('live.kinds.queue'), consumer.queue],
      [t('build.consumer.acks.auto'), consumer.autoAck],
      consumer.counts.credit === undefined
        ? [t('build.consumer.prefetch'), consumer.prefetch === 0 ? t('inspector.client.unlimited') : consumer.prefetch]
        : [t('manage.word.credit'), consumer.counts.credit],
      [t('inspector.client.tag'), consumer.polling ? 'basic.get' : consumer.tag],
      [t('inspector.client.channel'), consumer.channel],
      [t('build.producer.priority'), consumer.priority],
      [t('inspector.exclusive'), consumer.exclusive],
    ]}
  />
{/if}
{#if publishers.length > 0}
  <section class="stack tight">
    <h3 class="eyebrow">{t('inspector.client.publishes')}</h3>
    {#each publishers as { id, exchange, counts } (id)}
      <div class="row small">
        <button type="button" class="link grow" onclick={() => canvas.show({ kind: 'exchange', id: exchange })}>
          {exchangeLabel(exchange)}
        </button>
        <span class="muted numeric">{formatNumber(counts.published)}</span>
      </div>
    {/each}
  </section>
{/if}
<section class="stack tight">
  <h3 class="eyebrow">{t('app.palette.connection')}</h3>
  <Facts
    facts={[
      [t('inspector.client.library'), client.library],
      ...(client.protocol ? [[t('manage.word.protocol'), protocolTitle(client.protocol)] as const] : []),
      [t('app.palette.user'), client.user],
      [t('inspector.client.address'), client.peer],
      ['TLS', client.tls],
      [t('inspector.client.since'), formatDateTime(client.connectedAt)],
      ...(client.closedAt === null ? [] : [[t('inspector.client.until'), formatDateTime(client.closedAt)] as const]),
    ]}
  />
</section>
