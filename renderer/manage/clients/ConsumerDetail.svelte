<script lang="ts">
  import type { ApiChannel, ApiConsumer, ConsumerView, VhostState } from '#broker/contract';
  import { href, navigate, resource, session, urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import BrowseDialog from '../../ui/message/BrowseDialog.svelte';
  import { destroy } from '../actions.ts';
  import { argumentFacts } from '../arguments-text.ts';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import Figures from '../Figures.svelte';
  import { channelLabel, manageHref, objectHref } from '../links.ts';
  import { find, follow } from '../live-data.svelte.ts';

  interface Props {
    channel: string;
    tag: string;
  }

  const { channel, tag }: Props = $props();

  const url = $derived(urlOf('GET /channels/:channel', { channel }));
  const home = resource(() => find(url, { columns: 'vhost,number,connection_details' }));
  const followed = follow(() => home.value?.vhost ?? session.chosenVhost);
  /** Only the feed has the consumer's counts. */
  const view = $derived.by(() => {
    const { state } = followed;
    return [...(state?.consumers.values() ?? [])].find(
      (other) =>
        other.tag === tag &&
        other.channel === home.value?.number &&
        state?.clients.get(other.client)?.connection === home.value.connection_details.name,
    );
  });
  let isBrowsing = $state(false);

  function pick({ consumer_details: consumers }: ApiChannel): ApiConsumer | undefined {
    return consumers?.find(({ consumer_tag }) => consumer_tag === tag);
  }

  function cancel(state: VhostState, consumer: ConsumerView): Promise<boolean> {
    const question = {
      title: t('manage.consumers.cancelTitle', { name: tag }),
      body: t('manage.consumers.cancelBody'),
      action: t('manage.consumers.cancel'),
    };
    return destroy(state.vhost, { do: 'cancel-consumer', id: consumer.id }, question);
  }
</script>

<Detail section="consumers" {url} {pick} title={() => tag}>
  {#snippet actions({ queue, ack_required }: ApiConsumer, leaveIf)}
    {const { state } = $derived(followed)}
    <Button href={href(['live', queue.vhost], view ? { consumer: view.id } : { queue: queue.name })}>
      {t('manage.onCanvas')}
    </Button>
    {#if ack_required}<Button onclick={() => (isBrowsing = true)}>{t('manage.consumers.browse')}</Button>{/if}
    {#if state && view}
      <Button variant="danger" onclick={() => leaveIf(cancel(state, view))}>{t('manage.consumers.cancel')}</Button>
    {/if}
  {/snippet}
  {#snippet children(consumer: ApiConsumer)}
    {const { queue, channel_details: details } = $derived(consumer)}
    <Figures
      figures={[
        [word('unacked'), view?.counts.unacked],
        [t('manage.rate.deliver_get'), view?.counts.delivered],
        [t('manage.rate.ack'), view?.counts.acked],
      ]}
    />
    <div class="cards">
      <Facts
        title={word('details')}
        facts={[
          [word('vhost'), queue.vhost],
          [word('queue'), queue.name, objectHref('queue', queue.vhost, queue.name)],
          [word('connection'), details.client_name, manageHref('connections', details.connection_name)],
          [word('channel'), channelLabel(details), manageHref('channels', details.name)],
          [word('user'), details.user],
          [word('ackMode'), t(consumer.ack_required ? 'manage.consumers.manual' : 'manage.consumers.auto')],
          consumer.credit === undefined
            ? [word('prefetch'), String(consumer.prefetch_count || t('manage.unlimited'))]
            : [word('credit'), String(consumer.credit)],
          [word('exclusive'), yesNo(consumer.exclusive)],
          [t('manage.consumers.active'), consumer.active ? yesNo(true) : t('manage.consumers.waiting')],
        ]}
      />
      <Facts title={word('arguments')} facts={argumentFacts(consumer.arguments)} hint={t('ui.none')} mono />
    </div>
    {#if isBrowsing}
      <BrowseDialog
        vhost={queue.vhost}
        kind="queue"
        name={queue.name}
        part="unacked"
        onfollow={(id: number) => navigate(['messages', queue.vhost], { message: id })}
        onclose={() => (isBrowsing = false)}
      />
    {/if}
  {/snippet}
</Detail>
