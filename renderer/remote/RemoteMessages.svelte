<script lang="ts">
  import { type MessageDetail, type MessageRow, parseFieldFilter } from '#broker/contract';
  import Mail from '@lucide/svelte/icons/mail';
  import { api, ATTACHED, resource } from '../api/index.ts';
  import { formatNumber, formatTime, t } from '../i18n/index.ts';
  import { attempt, type Column, Dialog, EmptyState, MessageChip, Notice, Table, TextField } from '../ui/index.ts';
  import FlowButton from '../ui/flow/FlowButton.svelte';
  import FlowDialog from '../ui/flow/FlowDialog.svelte';
  import Body from '../ui/message/Body.svelte';
  import Properties from '../ui/message/Properties.svelte';

  interface Props {
    vhost: string;
  }

  const { vhost }: Props = $props();

  let text = $state('');
  let field = $state('');
  let opened = $state.raw<MessageDetail>();
  let flowOf = $state<number>();

  const isFieldUsable = $derived(parseFieldFilter(field) !== undefined);
  const found = resource(
    () =>
      api('GET /warren/remote/messages/:vhost', { vhost, query: { text, field: isFieldUsable ? field : undefined } }),
    2000,
  );
  const page = $derived(found.value);
  const columns: Column<MessageRow>[] = $derived([
    { id: 'id', label: '#', cell: chip },
    { id: 'at', label: t('messages.time'), cell: time, mono: true },
    { id: 'key', label: t('build.routingKey'), cell: routingKey, mono: true },
    { id: 'body', label: t('build.body'), cell: preview, mono: true },
    { id: 'flow', label: t('flow.button'), hideLabel: true, cell: flow },
  ]);

  function open({ id }: Pick<MessageRow, 'id'>): void {
    void attempt(async () => (opened = await api('GET /warren/remote/messages/:vhost/:id', { vhost, id })));
  }
</script>

{#snippet chip(row: MessageRow)}<MessageChip number={row.id} onclick={() => open(row)} />{/snippet}
{#snippet time(row: MessageRow)}<span class="muted">{formatTime(row.at)}</span>{/snippet}
{#snippet routingKey(row: MessageRow)}<div class="truncate cell">{row.routingKey}</div>{/snippet}
{#snippet preview(row: MessageRow)}<div class="truncate cell muted">
    {row.preview ?? t('messages.bytes', { count: row.size })}
  </div>{/snippet}
{#snippet flow({ id }: MessageRow)}<FlowButton {id} isCompact onclick={() => (flowOf = id)} />{/snippet}

<div class="page">
  <div class="columns" role="search">
    <TextField label={t('messages.text')} type="search" placeholder={t('messages.textHint')} bind:value={text} />
    <TextField
      label={t('messages.field')}
      placeholder="order.id = 42"
      help={field.trim() === '' || isFieldUsable ? undefined : t('messages.fieldHelp')}
      mono
      bind:value={field}
    />
  </div>
  <p class="small muted">
    {t('messages.found', { total: formatNumber(page?.total ?? 0) })} · {t('remote.messages.scope')}
  </p>
  {#if found.error}<Notice tone="bad">{found.error}</Notice>{/if}
  {#if page && page.untraced + page.forgotten + page.unsearched > 0}
    <Notice tone="info">{t('remote.messages.incomplete')}</Notice>
  {/if}
  {#if page?.partlySearched}<Notice tone="info">
      {t('messages.partlySearched', { count: page.partlySearched })}
    </Notice>{/if}
  <Table
    label={t('app.pages.messages')}
    rows={page?.messages ?? []}
    {columns}
    key={(row: MessageRow) => row.id}
    filterable={false}
    onrowclick={open}
  >
    {#snippet empty()}
      <EmptyState icon={Mail} title={t('messages.noMatch')} body={t('remote.messages.next')} />
    {/snippet}
  </Table>
</div>

{#if flowOf !== undefined}
  <FlowDialog
    {vhost}
    id={flowOf}
    source={ATTACHED}
    onopen={(id: number) => open({ id })}
    onclose={() => (flowOf = undefined)}
  />
{/if}
{#if opened}
  <Dialog title={`#${opened.id} ${opened.routingKey}`} width={640} onclose={() => (opened = undefined)}>
    <Body content={opened} />
    <Properties content={opened} />
  </Dialog>
{/if}

<style>
  .cell {
    max-width: 480px;
  }
</style>
