<script lang="ts">
  import type { ApiChannel } from '#broker/contract';
  import { urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import { closeConnection } from '../actions.ts';
  import Charts from '../Charts.svelte';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import Figures from '../Figures.svelte';
  import { channelLabel, manageHref } from '../links.ts';
  import ConsumerList from './ConsumerList.svelte';

  interface Props {
    name: string;
  }

  const { name }: Props = $props();

  const url = $derived(urlOf('GET /channels/:channel', { channel: name }));
  const limit = (prefetch: number): string => (prefetch === 0 ? t('manage.unlimited') : String(prefetch));
</script>

<Detail section="channels" {url} title={(channel: ApiChannel) => channelLabel(channel)}>
  {#snippet actions({ vhost, client_name, connection_details: { name } }: ApiChannel, leaveIf)}
    <Button variant="danger" onclick={() => leaveIf(closeConnection({ vhost, name, client_name }))}>
      {t('manage.connections.close')}
    </Button>
  {/snippet}
  {#snippet children(channel: ApiChannel)}
    <Figures
      figures={[
        [word('unacked'), channel.messages_unacknowledged],
        [word('unconfirmed'), channel.messages_unconfirmed],
        [t('manage.rate.publish'), channel.message_stats.publish ?? 0],
        [t('manage.rate.deliver_get'), channel.message_stats.deliver_get ?? 0],
      ]}
    />
    <Charts {url} rates={['publish', 'deliver_get']} />
    <Facts
      title={word('details')}
      facts={[
        [word('connection'), channel.client_name, manageHref('connections', channel.connection_details.name)],
        [word('vhost'), channel.vhost],
        [word('user'), channel.user],
        [word('confirms'), yesNo(channel.confirm)],
        [word('transactional'), yesNo(channel.transactional)],
        [word('prefetch'), limit(channel.prefetch_count)],
        [word('globalPrefetch'), limit(channel.global_prefetch_count)],
      ]}
    />
    <ConsumerList url={urlOf('GET /channels/:channel/consumers', { channel: name })} embedded />
  {/snippet}
</Detail>
