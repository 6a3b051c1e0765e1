<script lang="ts">
  import type { DeadLetter } from '#broker/contract';
  import type { SvelteMap } from 'svelte/reactivity';
  import { t } from '../../i18n/index.ts';
  import FlowButton from '../flow/FlowButton.svelte';
  import { type Column, Dialog, MessageChip, Table } from '../index.ts';
  import Body from '../message/Body.svelte';
  import BodyPreview from '../message/BodyPreview.svelte';
  import Properties from '../message/Properties.svelte';

  interface Props {
    label: string;
    letters: DeadLetter[];
    total: number;
    page: number;
    pageSize: number;
    ticked: SvelteMap<string, DeadLetter>;
    onflow: (id: number) => void;
  }

  let { label, letters, total, page = $bindable(), pageSize, ticked, onflow }: Props = $props();

  let opened = $state.raw<DeadLetter>();

  const columns: Column<DeadLetter>[] = $derived([
    { id: 'tick', label: t('triage.choose'), hideLabel: true, cell: tick },
    { id: 'key', label: t('build.routingKey'), cell: key, mono: true },
    { id: 'body', label: t('build.body'), cell: body, mono: true },
    { id: 'origin', label: t('triage.origin'), cell: origin },
    { id: 'flow', label: t('flow.button'), hideLabel: true, cell: flow },
  ]);

  function toggle(row: DeadLetter): void {
    if (!ticked.delete(row.letter)) ticked.set(row.letter, row);
  }
</script>

{#snippet tick(row: DeadLetter)}
  <span class="row">
    <input
      type="checkbox"
      aria-label={t('triage.chooseOne', { position: page * pageSize + letters.indexOf(row) + 1 })}
      checked={ticked.has(row.letter)}
      onchange={() => toggle(row)}
    />
    {#if row.id !== null}<MessageChip number={row.id} />{/if}
  </span>
{/snippet}
{#snippet key(row: DeadLetter)}<div class="truncate short">{row.routingKey}</div>{/snippet}
{#snippet body(row: DeadLetter)}
  <button type="button" class="link truncate long" onclick={() => (opened = row)}>
    <BodyPreview content={row} />
  </button>
{/snippet}
{#snippet origin(row: DeadLetter)}<div class="truncate short">{row.origin}</div>{/snippet}
{#snippet flow({ id }: DeadLetter)}{#if id !== null}<FlowButton {id} isCompact onclick={() => onflow(id)} />{:else}<span
      class="muted"
      role="img"
      aria-label={t('triage.noFlow')}
      title={t('triage.noFlow')}
    >
      –
    </span>{/if}{/snippet}

<Table
  {label}
  rows={letters}
  {columns}
  key={(row: DeadLetter) => row.letter}
  filterable={false}
  {total}
  {pageSize}
  bind:page
  onrowclick={toggle}
  isSelected={(row: DeadLetter) => ticked.has(row.letter)}
/>

{#if opened}
  <Dialog title={opened.routingKey || t('inspector.noKey')} width={640} onclose={() => (opened = undefined)}>
    <Body content={opened} />
    <Properties content={opened} />
  </Dialog>
{/if}

<style>
  input {
    width: 15px;
    height: 15px;
    margin: 0;
  }
  .short {
    max-width: 140px;
  }
  .long {
    display: block;
    max-width: 280px;
  }
</style>
