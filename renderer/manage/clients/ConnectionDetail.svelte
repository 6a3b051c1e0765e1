<script lang="ts">
  import { protocolTitle, type ApiConnection } from '#broker/contract';
  import { urlOf } from '../../api/index.ts';
  import { formatBytes, formatDateTime, formatDuration, t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import { closeConnection } from '../actions.ts';
  import { argumentFacts } from '../arguments-text.ts';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import ChannelList from './ChannelList.svelte';
  import LinkList from './LinkList.svelte';

  interface Props {
    name: string;
  }

  const { name }: Props = $props();

  const url = $derived(urlOf('GET /connections/:connection', { connection: name }));

  /** A protocol without SASL reports its mechanism as `none`, which would read as having no login. */
  const loginOf = ({ user, auth_mechanism: mechanism }: ApiConnection): string =>
    mechanism === 'none' ? user : `${user} (${mechanism})`;
</script>

<Detail section="connections" {url} title={(connection: ApiConnection) => connection.client_name}>
  {#snippet actions(connection: ApiConnection, leaveIf)}
    <Button variant="danger" onclick={() => leaveIf(closeConnection(connection))}>
      {t('manage.connections.close')}
    </Button>
  {/snippet}
  {#snippet children(connection: ApiConnection)}
    <div class="cards">
      <Facts
        title={word('details')}
        facts={[
          [word('address'), connection.name],
          [word('protocol'), protocolTitle(connection.protocol)],
          [word('containerId'), connection.container_id],
          [word('vhost'), connection.vhost],
          [word('user'), loginOf(connection)],
          [word('since'), formatDateTime(connection.connected_at)],
          ['TLS', yesNo(connection.ssl)],
          [t('manage.connections.blocked'), yesNo(connection.state === 'blocked')],
          [word('heartbeat'), connection.timeout === 0 ? t('ui.none') : formatDuration(connection.timeout * 1000)],
          [word('frameMax'), connection.frame_max === 0 ? undefined : formatBytes(connection.frame_max)],
          [word('fromClient'), formatBytes(connection.recv_oct)],
          [word('toClient'), formatBytes(connection.send_oct)],
        ]}
      />
      <Facts
        title={word('clientProperties')}
        facts={argumentFacts(connection.client_properties)}
        hint={t('ui.none')}
        mono
      />
    </div>
    {#if connection.container_id !== undefined}<LinkList connection={name} />{/if}
    <ChannelList url={urlOf('GET /connections/:connection/channels', { connection: name })} embedded />
  {/snippet}
</Detail>
