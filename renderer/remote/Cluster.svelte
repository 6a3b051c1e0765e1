<script lang="ts">
  import type { RemoteAttachment, RemoteFigures, RemoteQueue } from '#broker/contract';
  import { api, resource } from '../api/index.ts';
  import { formatBytes, formatDuration, formatNumber, t } from '../i18n/index.ts';
  import { Badge, Button, Notice, Table, type Column } from '../ui/index.ts';
  import RemoteTriage from './RemoteTriage.svelte';

  interface Props {
    attachment: RemoteAttachment;
    vhost: string;
  }

  type Client = RemoteFigures['clients'][number];

  const { attachment, vhost }: Props = $props();

  const figures = resource(() => api('GET /warren/remote/vhosts/:vhost', { vhost }), 2000);

  let triaged = $state<string>();

  const FIGURES = ['ready', 'unacked', 'inRate', 'outRate'] as const;

  const queueColumns: Column<RemoteQueue>[] = $derived([
    { id: 'name', label: t('manage.word.name'), value: (queue: RemoteQueue) => queue.name },
    { id: 'type', label: t('manage.word.type'), value: (queue: RemoteQueue) => queue.type },
    { id: 'node', label: t('remote.cluster.leader'), value: (queue: RemoteQueue) => queue.node ?? '', mono: true },
    {
      id: 'replicas',
      label: t('remote.cluster.replicas'),
      value: (queue: RemoteQueue) => queue.online.length,
      cell: replicas,
    },
    ...FIGURES.map((id) => ({
      id,
      label: t(`manage.word.${id}`),
      numeric: true,
      value: (queue: RemoteQueue) => queue[id] ?? -1,
      cell: figure,
    })),
    ...(attachment.writable ? [{ id: 'triage', label: t('triage.button'), hideLabel: true, cell: triage }] : []),
  ]);
  const clientColumns: Column<Client>[] = $derived([
    { id: 'name', label: t('manage.word.name'), value: (client: Client) => client.name },
    { id: 'user', label: t('manage.word.user'), value: (client: Client) => client.user },
    { id: 'node', label: t('remote.cluster.node'), value: (client: Client) => client.node ?? '', mono: true },
    { id: 'in', label: t('manage.word.inRate'), numeric: true, value: (client: Client) => client.publishRate },
    { id: 'out', label: t('manage.word.outRate'), numeric: true, value: (client: Client) => client.deliverRate },
  ]);
</script>

{#snippet figure(queue: RemoteQueue, id: string)}
  {const value = $derived(queue[id as (typeof FIGURES)[number]])}
  {#if value === null}<span class="muted" title={t('remote.cluster.late')}>…</span>{:else}{formatNumber(value)}{/if}
{/snippet}
{#snippet triage({ name, type, ready, unacked }: RemoteQueue)}
  <!-- After a reload, the unacked messages may be those that an earlier triage still holds. -->
  {#if (ready || unacked) && type !== 'stream'}<Button size="small" onclick={() => (triaged = name)}>
      {t('triage.button')}
    </Button>{/if}
{/snippet}
{#snippet replicas({ state, online, members }: RemoteQueue)}
  {#if state === 'down' || state === 'minority' || state === 'stopped' || state === 'crashed'}
    <Badge tone="bad">{t('remote.cluster.unavailable')}</Badge>
  {:else if members.length > 0}
    <Badge tone={online.length === members.length ? 'good' : 'warn'} title={members.join(', ')}>
      {t('remote.cluster.online', { online: online.length, members: members.length })}
    </Badge>
  {/if}
{/snippet}

<div class="page">
  <h2>{t('remote.cluster.nodes')}</h2>
  {#if attachment.nodes}
    <ul class="plain-list nodes">
      {#each attachment.nodes as node (node.name)}
        <li class="card stack tight">
          <div class="row">
            <strong class="mono grow truncate">{node.name}</strong>
            {#if node.mem_alarm || node.disk_free_alarm}<Badge tone="warn">{t('remote.cluster.alarm')}</Badge>{/if}
            <Badge tone={node.running ? 'good' : 'bad'}>
              {t(node.running ? 'remote.cluster.running' : 'remote.cluster.down')}
            </Badge>
          </div>
          {#if node.running && node.uptime !== undefined && node.mem_used !== undefined}
            <p class="muted small">
              {t('remote.cluster.usage', { uptime: formatDuration(node.uptime), memory: formatBytes(node.mem_used) })}
            </p>
          {/if}
        </li>
      {/each}
    </ul>
  {:else}
    <Notice tone="info">{t('remote.cluster.needsMonitoring')}</Notice>
  {/if}
  {#if figures.error && !attachment.problem}<Notice tone="bad">{figures.error}</Notice>{/if}
  {#if figures.value}
    {const { queues, clients } = $derived(figures.value)}
    <h2>{t('manage.section.queues')}</h2>
    <Table
      label={t('manage.section.queues')}
      rows={queues}
      columns={queueColumns}
      key={(queue: RemoteQueue) => queue.name}
      pageSize={20}
      filterable={queues.length > 20}
    />
    <h2>{t('manage.group.clients')}</h2>
    <Table
      label={t('manage.group.clients')}
      rows={clients}
      columns={clientColumns}
      key={(client: Client) => client.id}
      pageSize={20}
      filterable={clients.length > 20}
    />
    <p class="muted small">{t('remote.cluster.late')}</p>
  {/if}
</div>

{#if triaged !== undefined}
  <RemoteTriage
    {attachment}
    {vhost}
    queue={triaged}
    queues={figures.value?.queues.map(({ name }) => name) ?? []}
    onclose={() => (triaged = undefined)}
  />
{/if}

<style>
  .page {
    background: var(--page);
  }
  .nodes {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(280px, 1fr));
    gap: 12px;
  }
</style>
