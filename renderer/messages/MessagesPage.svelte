<script lang="ts">
  import { FATES, type MessageRow, parseFieldFilter } from '#broker/contract';
  import Download from '@lucide/svelte/icons/download';
  import Mail from '@lucide/svelte/icons/mail';
  import { untrack, type Snippet } from 'svelte';
  import {
    api,
    download,
    feed,
    href,
    rememberQuery,
    resource,
    route,
    saveFile,
    session,
    withQuery,
  } from '../api/index.ts';
  import { formatNumber, formatTime, t } from '../i18n/index.ts';
  import {
    Button,
    EmptyState,
    MessageChip,
    NameField,
    Notice,
    Select,
    Table,
    TextField,
    type Column,
  } from '../ui/index.ts';
  import FlowButton from '../ui/flow/FlowButton.svelte';
  import FlowDialog from '../ui/flow/FlowDialog.svelte';
  import BrowseDialog from '../ui/message/BrowseDialog.svelte';
  import Fates from '../ui/message/Fates.svelte';
  import { exchangeLabel, senderLabel } from '../ui/topology/names.ts';
  import Watches from './Watches.svelte';

  interface Props {
    /** Shows the message that is open. `open` chooses another, or none. */
    inspector: Snippet<[vhost: string, id: number, open: (id?: number) => void]>;
  }

  const { inspector }: Props = $props();

  const PAGE_SIZE = 50;

  const vhost = $derived(session.chosenVhost);
  let text = $derived(route.query.get('text') ?? '');
  let field = $derived(route.query.get('field') ?? '');
  let key = $derived(route.query.get('key') ?? '');
  let exchange = $derived(route.query.get('exchange') ?? '');
  let queue = $derived(route.query.get('queue') ?? '');
  let isBrowsing = $state(false);
  let flowOf = $derived(Number(route.query.get('flow')) || undefined);
  let fate = $derived(FATES.find((known) => known === route.query.get('fate')) ?? '');
  let opened = $derived(Number(route.query.get('message')) || undefined);

  const isFieldUnfinished = $derived(field.trim() !== '' && !parseFieldFilter(field));
  const filter = $derived.by(() => {
    const all = { text, field: isFieldUnfinished ? '' : field.trim(), key, exchange, queue, fate };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== ''));
  });
  const search = $derived(withQuery(vhost, filter));
  /** Each older page starts below one of these ids. Another search starts from the newest again. */
  let paging = $derived<{ search: string; before: number[] }>({ search, before: [] });

  /** While the pointer or the keyboard is in the list, nothing newer than this joins it, so that rows do not slip away. */
  let heldAt = $state.raw<{ search: string; id: number }>();
  const before = $derived(paging.before.at(-1) ?? (heldAt?.search === search ? heldAt.id + 1 : undefined));

  const found = resource(
    () => api('GET /warren/messages/:vhost', { vhost, query: { ...filter, before, limit: PAGE_SIZE } }),
    1000,
  );
  const rows = $derived(found.value?.messages ?? []);
  const newer = $derived(heldAt && paging.before.length === 0 ? (found.value?.newer ?? 0) : 0);
  const columns: Column<MessageRow>[] = $derived([
    { id: 'id', label: '#', cell: chip },
    { id: 'at', label: t('messages.time'), cell: time, mono: true },
    ...(opened === undefined ? [{ id: 'from', label: t('messages.route'), cell: source }] : []),
    { id: 'key', label: t('build.routingKey'), cell: routingKey, mono: true },
    { id: 'body', label: t('build.body'), cell: preview, mono: true },
    { id: 'fate', label: t('messages.fate'), cell: fates },
    { id: 'flow', label: t('flow.button'), hideLabel: true, cell: flow },
  ]);

  const hasOlder = $derived(found.value !== undefined && found.value.newer + rows.length < found.value.total);

  $effect(() => rememberQuery('messages', { ...filter, field: field || undefined, message: opened, flow: flowOf }));

  // The history may forget an older page while it is open.
  $effect(() => {
    if (found.value?.messages.length !== 0) return;
    untrack(() => paging.before.length > 0 && (paging = { search, before: paging.before.slice(0, -1) }));
  });

  function hold(): void {
    if (rows[0] && paging.before.length === 0) heldAt ??= { search, id: rows[0].id };
  }

  function letGo(): void {
    heldAt = undefined;
  }

  async function exportLines(): Promise<void> {
    const lines = await download('GET /warren/messages/:vhost/export', { vhost, query: filter });
    saveFile('messages.jsonl', lines, 'application/x-ndjson');
  }
</script>

{#snippet chip(row: MessageRow)}<MessageChip number={row.id} onclick={() => (opened = row.id)} />{/snippet}
{#snippet time(row: MessageRow)}<span class="muted">{formatTime(row.at)}</span>{/snippet}
{#snippet source(row: MessageRow)}<div class="truncate cell">
    {senderLabel(row.clientName)} → {exchangeLabel(row.exchange)}
  </div>{/snippet}
{#snippet routingKey(row: MessageRow)}<div class="truncate cell">{row.routingKey}</div>{/snippet}
{#snippet preview(row: MessageRow)}<div class="truncate cell muted">
    {row.preview ?? t('messages.bytes', { count: row.size })}
  </div>{/snippet}
{#snippet fates(row: MessageRow)}<Fates message={row} />{/snippet}
{#snippet flow(row: MessageRow)}<FlowButton id={row.id} isCompact onclick={() => (flowOf = row.id)} />{/snippet}

<div class={['split', { narrow: opened !== undefined }]}>
  <div class="page grow">
    <div class="row">
      <h1 class="grow">{t('app.pages.messages')}</h1>
      {#if opened !== undefined}<Button href={href(['live', vhost], { message: opened })}>
          {t('messages.onCanvas')}
        </Button>{/if}
      <Button icon={Download} disabled={rows.length === 0} onclick={exportLines}>{t('messages.export')}</Button>
    </div>
    <div class="columns" role="search">
      <TextField label={t('messages.text')} type="search" placeholder={t('messages.textHint')} bind:value={text} />
      <TextField label={t('messages.field')} placeholder="order.id = 42" mono bind:value={field} />
      <TextField label={t('messages.keyPattern')} placeholder="orders.#" mono bind:value={key} />
      <NameField label={t('live.kinds.exchange')} names={feed.state?.exchanges.keys() ?? []} bind:value={exchange} />
      <NameField label={t('live.kinds.queue')} names={feed.state?.queues.keys() ?? []} bind:value={queue} />
      <Select
        label={t('messages.fate')}
        options={[
          { value: '', label: t('messages.anyFate') },
          ...FATES.map((value) => ({ value, label: t(`messages.fates.${value}`) })),
        ]}
        bind:value={fate}
      />
    </div>
    {#if isFieldUnfinished}<p class="small muted" role="status">{t('messages.fieldHelp')}</p>{/if}
    <div class="row wrap tools">
      <span class="small muted grow">
        {t('messages.found', { total: formatNumber(found.value?.total ?? 0) })}{#if newer > 0}&nbsp;· <strong
            class="warn"
          >
            {t('messages.held', { newer: formatNumber(newer) })}
          </strong>{/if}
      </span>
      {#if feed.state?.queues.has(queue)}<Button size="small" onclick={() => (isBrowsing = true)}>
          <span class="truncate">{t('messages.browse.button')} {queue}</span>
        </Button>{/if}
      <Watches {vhost} {key} {queue} />
    </div>
    {#if found.error}
      <Notice tone="bad">{found.error}</Notice>
    {/if}
    {#each ['untraced', 'forgotten', 'unsearched'] as const as reason (reason)}
      {#if found.value?.[reason]}
        <Notice tone="info">{t(`messages.${reason}`, { total: formatNumber(found.value[reason]) })}</Notice>
      {/if}
    {/each}
    {#if found.value?.partlySearched}
      <Notice tone="info">
        {t('messages.partlySearched', { count: found.value.partlySearched })}
      </Notice>
    {/if}
    <div
      role="presentation"
      onpointermove={hold}
      onpointerleave={letGo}
      onfocusin={({ target }) => (target as Element).matches(':focus-visible') && hold()}
      onfocusout={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget as Node | null) || letGo()}
    >
      <Table
        label={t('app.pages.messages')}
        {rows}
        {columns}
        key={(row: MessageRow) => row.id}
        filterable={false}
        onrowclick={(row: MessageRow) => (opened = row.id)}
        isSelected={(row: MessageRow) => row.id === opened}
      >
        {#snippet empty()}
          {#if Object.keys(filter).length > 0}
            <EmptyState icon={Mail} title={t('messages.noMatch')} body={t('messages.noMatchNext')} />
          {:else if found.value}
            <EmptyState icon={Mail} title={t('messages.empty')} body={t('messages.emptyNext')}>
              <Button href={href(['live', vhost])}>{t('messages.goLive')}</Button>
            </EmptyState>
          {/if}
        {/snippet}
      </Table>
    </div>
    {#if paging.before.length > 0 || (found.value?.total ?? 0) > PAGE_SIZE}
      <div class="row">
        <Button
          size="small"
          disabled={paging.before.length === 0}
          onclick={() => (paging = { search, before: paging.before.slice(0, -1) })}
        >
          {t('messages.newer')}
        </Button>
        <Button
          size="small"
          disabled={!hasOlder}
          onclick={() => (paging = { search, before: [...paging.before, rows.at(-1)?.id ?? 0] })}
        >
          {t('messages.older')}
        </Button>
      </div>
    {/if}
  </div>
  {#if opened !== undefined}{@render inspector(vhost, opened, (id) => (opened = id))}{/if}
</div>

{#if flowOf !== undefined}<FlowDialog
    {vhost}
    id={flowOf}
    onopen={(id: number) => (opened = id)}
    onclose={() => (flowOf = undefined)}
  />{/if}
{#if isBrowsing}<BrowseDialog
    {vhost}
    kind="queue"
    name={queue}
    onfollow={(id: number) => (opened = id)}
    onclose={() => (isBrowsing = false)}
  />{/if}

<style>
  .split {
    --inspector-width: 360px;
    display: flex;
    height: 100%;
  }
  .page {
    gap: 12px;
  }
  .tools :global(.button) {
    max-width: 380px;
  }
  .cell {
    max-width: 210px;
  }
  .narrow .cell {
    max-width: 140px;
  }
</style>
