<script lang="ts">
  import { gapsOf, RECORDING_TYPE } from '#broker/contract';
  import Disc from '@lucide/svelte/icons/disc-3';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import type { Snippet } from 'svelte';
  import { type Archive, pickFile, saveFile } from '../api/index.ts';
  import { formatBytes, formatDateTime, formatNumber, t } from '../i18n/index.ts';
  import FlowDialog from '../ui/flow/FlowDialog.svelte';
  import { Button, EmptyState, Notice, Rich } from '../ui/index.ts';
  import { archiveOf, problemText } from './archive.ts';
  import FlowList from './FlowList.svelte';
  import RecordForm from './RecordForm.svelte';
  import { recordings } from './state.svelte.ts';

  interface Props {
    /** Shows the message that is open. `open` chooses another, or none. */
    inspector: Snippet<[source: Archive, vhost: string, id: number, open: (id?: number) => void]>;
  }

  const { inspector }: Props = $props();

  const { opened } = $derived(recordings);
  const recording = $derived(opened?.recording);
  const source = $derived(recording && archiveOf(recording));
  /** Another file starts with nothing of it on show. */
  let shown = $derived<{ source?: Archive; message?: number; flow?: number }>({ source });

  function openMessage(message?: number): void {
    shown = { ...shown, message };
  }

  function openFlow(flow?: number): void {
    shown = { ...shown, flow };
  }

  async function pick(): Promise<void> {
    const file = await pickFile('');
    if (file) await recordings.open(file);
  }
</script>

<div class="split">
  <div class="page grow">
    <div class="row">
      <h1 class="grow">{t('recordings.title')}</h1>
      <Button icon={FolderOpen} onclick={pick}>{t('recordings.open')}</Button>
    </div>
    <RecordForm />
    {#if !opened}
      <EmptyState icon={Disc} title={t('recordings.empty')} body={t('recordings.emptyNext')} />
    {:else}
      {const { file } = $derived(opened)}
      <div class="row">
        <h2 class="truncate">{file.name}</h2>
        <span class="grow small muted numeric">
          {#if recording}
            {t('recordings.facts', { vhost: recording.start.vhost, time: formatDateTime(recording.start.at) })} ·
            {t('flow.messages', { count: recording.size })} ·
          {/if}
          {formatBytes(file.size)}
        </span>
        {#if recording}<Button size="small" onclick={() => saveFile(file.name, file, RECORDING_TYPE)}>
            {t('recordings.save')}
          </Button>{/if}
      </div>
      {#if recording}
        {#if recording.problem}<Notice tone="warn">{problemText(recording.problem)}</Notice>{/if}
        {#each gapsOf(recording.end) as { gap, number } (gap)}
          <Notice tone="warn">
            {t('recordings.incomplete')}
            {t(`recordings.gaps.${gap}`, { number: formatNumber(number) })}
          </Notice>
        {/each}
        {#if recording.isNarrowed}<Notice tone="info">{t('recordings.narrowed')}</Notice>{/if}
        {#key recording}<FlowList {recording} onmessage={openMessage} onflow={openFlow} />{/key}
        <p class="small muted"><Rich key="recordings.replay" /></p>
      {:else if 'failure' in opened}
        <Notice tone="bad">{problemText(opened.failure)}</Notice>
        {#if recordings.canSalvage}
          <div><Button onclick={() => recordings.open(file, true)}>{t('recordings.salvage')}</Button></div>
        {/if}
      {:else}
        <p class="muted" role="status">{t('recordings.reading', { name: file.name })}</p>
      {/if}
    {/if}
  </div>
  {#if source && recording && shown.message !== undefined}
    {@render inspector(source, recording.start.vhost, shown.message, openMessage)}
  {/if}
</div>

{#if source && recording && shown.flow !== undefined}
  <FlowDialog vhost={recording.start.vhost} id={shown.flow} {source} onopen={openMessage} onclose={() => openFlow()} />
{/if}

<style>
  .split {
    --inspector-width: 360px;
    display: flex;
    height: 100%;
  }
  .page {
    gap: 12px;
  }
</style>
