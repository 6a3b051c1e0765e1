<script lang="ts">
  import { hasRole, urlHost } from '#broker/contract';
  import { api, session, urlOf } from '../api/index.ts';
  import { formatBytes, formatDuration, t } from '../i18n/index.ts';
  import { Notice } from '../ui/index.ts';
  import Charts from './Charts.svelte';
  import { word } from './columns.ts';
  import Facts from './Facts.svelte';
  import Figures from './Figures.svelte';
  import { manageHref } from './links.ts';
  import { live } from './live-data.svelte.ts';

  const KINDS = ['queues', 'exchanges', 'connections', 'channels', 'consumers'] as const;
  const overview = live(() => api('GET /overview'));
  // RabbitMQ shows its nodes only to those with the monitoring tag or more.
  const nodes = live(async () => (hasRole(session.status.user, 'monitoring') ? api('GET /nodes') : []));
</script>

{#if overview.error}<Notice tone="bad">{overview.error}</Notice>{/if}
{#if overview.value}
  {const { object_totals: objects, queue_totals: totals, listeners } = $derived(overview.value)}
  <Figures
    figures={[
      [word('ready'), totals.messages_ready],
      [word('unacked'), totals.messages_unacknowledged],
      ...KINDS.map((kind): [string, number, string] => [t(`manage.section.${kind}`), objects[kind], manageHref(kind)]),
    ]}
  />
  <Charts url={urlOf('GET /overview')} rates={['publish', 'deliver_get', 'ack', 'drop_unroutable']} />
  <div class="cards">
    {#each nodes.value ?? [] as node (node.name)}
      {const memory = $derived({ used: formatBytes(node.mem_used), limit: formatBytes(node.mem_limit) })}
      {const disk = $derived({ free: formatBytes(node.disk_free), limit: formatBytes(node.disk_free_limit) })}
      <Facts
        title={t('remote.cluster.node')}
        facts={[
          [t('manage.word.name'), node.name],
          [t('manage.overview.uptime'), formatDuration(node.uptime)],
          [t('manage.overview.memory'), t('manage.overview.memoryOf', memory)],
          [t('manage.overview.disk'), t('manage.overview.diskOf', disk)],
        ]}
      />
    {/each}
    {#if listeners.length > 0}
      <Facts
        title={t('manage.overview.listeners')}
        facts={[...new Set(listeners.map(({ protocol }) => protocol))].map((protocol) => [
          protocol,
          listeners
            .filter((listener) => listener.protocol === protocol)
            .map(({ ip_address, port }) => `${urlHost(ip_address)}:${port}`)
            .join(', '),
        ])}
      />
    {/if}
  </div>
{/if}
