<script lang="ts">
  import {
    type BrowsedMessage,
    type DestinationKind,
    QUEUE_PARTS,
    type QueueCounts,
    type QueuePart,
  } from '#broker/contract';
  import { api, resource } from '../../api/index.ts';
  import { formatDuration, formatTime, t } from '../../i18n/index.ts';
  import { Badge, Button, Dialog, EmptyState, MessageChip, Notice, Table, type Column } from '../index.ts';
  import Body from './Body.svelte';
  import BodyPreview from './BodyPreview.svelte';
  import Properties from './Properties.svelte';

  /** Looks into a queue, or at what a delayed exchange holds, without taking or reordering anything. */
  interface Props {
    vhost: string;
    kind: DestinationKind;
    name: string;
    part?: QueuePart;
    /** Tells which of the rarer parts the queue has. */
    counts?: QueueCounts;
    /** Opens a traced message's whole story. */
    onfollow: (id: number) => void;
    onclose: () => void;
  }

  type Row = BrowsedMessage & { position: number };

  let { vhost, kind, name, part = 'ready', counts, onfollow, onclose }: Props = $props();

  const PAGE_SIZE = 10;

  let page = $state(0);
  let opened = $state.raw<Row>();

  const found = resource(() => {
    const query = { state: part, offset: page * PAGE_SIZE, limit: PAGE_SIZE };
    return kind === 'queue'
      ? api('GET /warren/queues/:vhost/:queue/messages', { vhost, queue: name, query })
      : api('GET /warren/delayed/:vhost/:exchange', { vhost, exchange: name, query });
  }, 1000);
  const rows = $derived(
    found.value?.messages.map((message, index) => ({ ...message, position: (found.value?.offset ?? 0) + index + 1 })) ??
      [],
  );

  /** A message that was not traced has no id, and is known by what it holds. */
  const identity = ({ id, exchange, routingKey, properties, headers, body }: Row): unknown =>
    id ?? JSON.stringify([exchange, routingKey, properties, headers, body]);
  const selected = $derived.by(() => {
    const wanted = opened && identity(opened);
    const alike = rows.filter((row) => identity(row) === wanted);
    return alike.find(({ position }) => position === opened?.position) ?? alike[0];
  });

  const parts = $derived(
    QUEUE_PARTS.filter((one) => one === 'ready' || one === 'unacked' || one === part || counts?.[one]),
  );

  // The queue may drain while a later page is open.
  $effect(() => {
    if (found.value) page = Math.min(page, Math.max(0, Math.ceil(found.value.total / PAGE_SIZE) - 1));
  });

  // An open message outlasts its place in the queue, but not the right to read it.
  $effect(() => {
    if (!found.value) opened = undefined;
  });

  const columns: Column<Row>[] = $derived([
    { id: 'position', label: t('messages.browse.position'), cell: position },
    { id: 'key', label: t('build.routingKey'), cell: key, mono: true },
    { id: 'body', label: t('build.body'), cell: body, mono: true },
    { id: 'state', label: t('messages.browse.state'), cell: standing },
  ]);

  function choose(next: typeof part): void {
    [part, page, opened] = [next, 0, undefined];
  }

  function follow(id: number): void {
    onfollow(id);
    onclose();
  }
</script>

{#snippet position(row: Row)}
  {const { id } = $derived(row)}
  <span class="row">
    <span class="muted numeric">{row.position}</span>{#if id !== null}<MessageChip
        number={id}
        onclick={() => follow(id)}
      />{/if}
  </span>
{/snippet}
{#snippet key(row: Row)}<div class="truncate short">{row.routingKey}</div>{/snippet}
{#snippet body(row: Row)}
  <button type="button" class="link truncate short" onclick={() => (opened = row)}>
    <BodyPreview content={row} />
  </button>
{/snippet}
{#snippet standing({ holder, dueAt, redelivered }: Row)}
  {#if holder}{t('messages.browse.heldBy', {
      client: holder.clientName,
      time: formatDuration(Math.max(0, Date.now() - holder.since)),
    })}
  {:else if dueAt !== null}{t('messages.browse.due', {
      at: formatTime(dueAt),
      time: formatDuration(Math.max(0, dueAt - Date.now())),
    })}
  {:else}{t(`messages.fates.${part === 'delayed' || part === 'retained' ? part : 'waiting'}`)}{/if}
  {#if redelivered}<Badge tone="warn">{t('messages.redelivered')}</Badge>{/if}
{/snippet}

<Dialog
  title={t('messages.browse.title', { name })}
  description={t('messages.browse.help')}
  width={opened ? 1020 : 720}
  {onclose}
>
  {#if kind === 'queue'}
    <div class="row">
      {#each parts as choice (choice)}
        <Button size="small" aria-pressed={part === choice} onclick={() => choose(choice)}>
          {t(`inspector.figures.${choice}`)}
        </Button>
      {/each}
    </div>
  {/if}
  {#if found.error}<Notice tone="bad">{found.error}</Notice>{/if}
  <div class="row split">
    <div class="grow">
      <Table
        label={t('messages.browse.title', { name })}
        {rows}
        {columns}
        key={(row: Row) => row.position}
        filterable={false}
        total={found.value?.total ?? 0}
        pageSize={PAGE_SIZE}
        bind:page
        onrowclick={(row: Row) => (opened = row)}
        isSelected={(row: Row) => row.position === selected?.position}
      >
        {#snippet empty()}{#if found.value}<EmptyState
              title={t('messages.browse.empty')}
              body={t(`messages.browse.emptyNext.${part}`)}
            />{/if}{/snippet}
      </Table>
    </div>
    {#if opened}<div class="stack opened">
        {#if !selected}<Notice tone="info">{t('messages.browse.left')}</Notice>{/if}<Body content={opened} /><Properties
          content={opened}
        />
      </div>{/if}
  </div>
</Dialog>

<style>
  .split {
    align-items: flex-start;
    gap: 16px;
  }
  .opened {
    flex: none;
    width: 300px;
  }
  .short {
    display: block;
    max-width: 170px;
  }
</style>
