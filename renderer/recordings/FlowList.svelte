<script lang="ts">
  import type { FlowOutline, MessageHead, RecordedMessage, Recording } from '#broker/contract';
  import { resource } from '../api/index.ts';
  import { formatTime, t } from '../i18n/index.ts';
  import FlowButton from '../ui/flow/FlowButton.svelte';
  import { Badge, Checkbox, type Column, EmptyState, MessageChip, Notice, Table, TextField } from '../ui/index.ts';
  import BodyPreview from '../ui/message/BodyPreview.svelte';
  import { exchangeLabel, senderLabel } from '../ui/topology/names.ts';
  import { described, problemText, searchBodies } from './archive.ts';

  interface Props {
    recording: Recording;
    onmessage: (id: number) => void;
    onflow: (id: number) => void;
  }

  type Row = FlowOutline & { first: MessageHead; recorded: RecordedMessage };

  const { recording, onmessage, onflow }: Props = $props();

  const PAGE_SIZE = 25;
  /** A search reads the whole file, so it waits for a pause in the typing. */
  const TYPING_MS = 250;

  let typed = $state('');
  let text = $state('');
  let onlyFailures = $state(false);

  $effect(() => {
    const wanted = typed.trim();
    const timer = setTimeout(() => (text = wanted), TYPING_MS);
    return () => clearTimeout(timer);
  });

  const found = resource(() =>
    recording.flows(text, searchBodies).catch((cause: unknown) => {
      throw new Error(problemText(cause), { cause });
    }),
  );
  const flows = $derived(found.value?.flows.filter(({ failures }) => !onlyFailures || failures > 0) ?? []);
  let paging = $derived({ flows, page: 0 });
  const shown = resource(() =>
    Promise.all(
      flows.slice(paging.page * PAGE_SIZE, (paging.page + 1) * PAGE_SIZE).map(async (flow): Promise<Row> => {
        const recorded = await recording.message(flow.id);
        return { ...flow, first: recorded.head, recorded };
      }),
    ),
  );

  const columns: Column<Row>[] = $derived([
    { id: 'id', label: '#', cell: chip },
    { id: 'at', label: t('messages.time'), cell: time, mono: true },
    { id: 'from', label: t('messages.route'), cell: source },
    { id: 'key', label: t('build.routingKey'), cell: key, mono: true },
    { id: 'body', label: t('build.body'), cell: preview, mono: true },
    { id: 'flow', label: t('flow.button'), cell: flow },
  ]);
</script>

{#snippet chip({ id }: Row)}<MessageChip number={id} onclick={() => onmessage(id)} />{/snippet}
{#snippet time({ first }: Row)}<span class="muted">{formatTime(first.at)}</span>{/snippet}
{#snippet source({ first }: Row)}
  <div class="truncate cell">{senderLabel(first.clientName)} → {exchangeLabel(first.exchange)}</div>
{/snippet}
{#snippet key({ first }: Row)}<div class="truncate cell">{first.routingKey}</div>{/snippet}
{#snippet preview({ first, recorded }: Row)}
  {const size = $derived(t('messages.bytes', { count: first.size }))}
  <div class="truncate cell muted">
    {#if first.preview !== null}{first.preview}
    {:else}
      {#await described([recorded])}{size}{:then [content]}{#if content}<BodyPreview
            {content}
          />{/if}{:catch}{size}{/await}
    {/if}
  </div>
{/snippet}
{#snippet flow({ id, messages, failures }: Row)}
  <div class="row">
    <FlowButton {id} isCompact onclick={() => onflow(id)} />
    <span class="numeric truncate">{t('flow.messages', { count: messages })}</span>
    {#if failures > 0}<Badge tone="bad">{t('flow.failures', { count: failures })}</Badge>{/if}
  </div>
{/snippet}

<div class="row" role="search">
  <div class="search">
    <TextField
      label={t('recordings.search')}
      hideLabel
      placeholder={t('recordings.search')}
      type="search"
      bind:value={typed}
    />
  </div>
  <Checkbox label={t('recordings.onlyFailures')} bind:checked={onlyFailures} />
</div>
{#if shown.error}<Notice tone="bad">{t('ui.unreadableFile')}</Notice>
{:else if found.error}<Notice tone="bad">{found.error}</Notice>{/if}
{#if found.value?.partlySearched}
  <Notice tone="info">{t('messages.partlySearched', { count: found.value.partlySearched })}</Notice>
{/if}
<Table
  label={t('recordings.list')}
  rows={shown.value ?? []}
  {columns}
  key={(row: Row) => row.id}
  filterable={false}
  total={flows.length}
  pageSize={PAGE_SIZE}
  bind:page={() => paging.page, (page) => (paging = { flows, page })}
  onrowclick={(row: Row) => onflow(row.id)}
>
  {#snippet empty()}
    {#if found.value && flows.length === 0}<EmptyState
        title={t('recordings.noFlows')}
        body={t('recordings.noFlowsNext')}
      />{/if}
  {/snippet}
</Table>

<style>
  .search {
    width: 320px;
    margin-right: 8px;
  }
  .cell {
    max-width: 200px;
  }
</style>
