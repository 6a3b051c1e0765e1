<script lang="ts">
  import { apiPath, type ApiChannel } from '#broker/contract';
  import { navigate } from '../../api/router.ts';
  import { t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import Charts from '../Charts.svelte';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import Figures from '../Figures.svelte';
  import { channelLabel, manageHref } from '../../api/links.ts';
  import { closeConnection } from './actions.ts';
  import ConsumerList from './ConsumerList.svelte';

  interface Props {
    name: string;
  }

  const { name }: Props = $props();

  const path = $derived(apiPath('channels', name));
  const limit = (prefetch: number): string => (prefetch === 0 ? t('manage.unlimited') : String(prefetch));

  async function closeAndLeave({
    connection_details: { name: connection },
    client_name,
    vhost,
  }: ApiChannel): Promise<void> {
    if (await closeConnection({ vhost, name: connection, client_name })) navigate(['manage', 'channels']);
  }
</script>

<Detail section="channels" {path} title={(channel: ApiChannel) => channelLabel(channel)}>
  {#snippet actions(channel: ApiChannel)}
    <Button variant="danger" onclick={() => closeAndLeave(channel)}>{t('manage.connections.close')}</Button>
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
    <Charts {path} rates={['publish', 'deliver_get']} />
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
    <ConsumerList path="{path}/consumers" embedded />
  {/snippet}
</Detail>
