<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Lock from '@lucide/svelte/icons/lock';
  import LockOpen from '@lucide/svelte/icons/lock-open';
  import Radio from '@lucide/svelte/icons/radio';
  import type { RemoteAttachment, RemoteProblem } from '#broker/contract';
  import type { Snippet } from 'svelte';
  import { api, navigate } from '../api/index.ts';
  import { formatTime, t } from '../i18n/index.ts';
  import { Badge, Button, confirm, Notice, Select, Tabs, toast } from '../ui/index.ts';
  import Cluster from './Cluster.svelte';
  import { type Copy as LocalCopy, copyToLocal } from './copy-to-local.ts';
  import CopyReport from './CopyReport.svelte';
  import FirehoseDialog from './FirehoseDialog.svelte';
  import RemoteMessages from './RemoteMessages.svelte';
  import { leave } from './remote-api.ts';

  interface Props {
    attachment: RemoteAttachment;
    vhost: string;
    workbench: Snippet<[vhost: string]>;
    onchange: () => void;
  }

  const { attachment, vhost, workbench, onchange }: Props = $props();

  let tab = $state<'canvas' | 'messages' | 'cluster'>('canvas');
  let isStartingFirehose = $state(false);
  let partialCopy = $state.raw<LocalCopy>();
  const { firehose, writable, causes } = $derived(attachment);
  const down = $derived(attachment.nodes?.filter(({ running }) => !running).length ?? 0);
  const tabs = $derived([
    { id: 'canvas' as const, label: t('remote.tabs.canvas') },
    { id: 'messages' as const, label: t('app.pages.messages') },
    { id: 'cluster' as const, label: t('remote.tabs.cluster'), count: down },
  ]);

  async function toggleWritable(): Promise<void> {
    const question = {
      title: t('remote.allow.title', { name: attachment.clusterName }),
      body: t('remote.allow.body'),
      action: t('remote.allow.action'),
    };
    if (!writable && !(await confirm(question))) return;
    await api('PATCH /warren/remote', { body: { writable: !writable } });
    onchange();
  }

  async function copy(): Promise<void> {
    const made = await copyToLocal(vhost);
    if (made.omissions.length > 0) {
      partialCopy = made;
      return;
    }
    toast(t('remote.copy.done', { vhost: made.vhost }), { tone: 'good' });
    navigate(['live', made.vhost]);
  }

  const words = ({ code, facts }: RemoteProblem): string => t(`remote.problems.${code}`, facts);

  async function stopFirehose(name: string): Promise<void> {
    await api('DELETE /warren/remote/firehose/:vhost', { vhost: name }).finally(onchange);
  }
</script>

<div class="attached">
  <header class="row wrap">
    <h1 class="truncate" title={attachment.url}>{attachment.clusterName}</h1>
    <Badge tone="accent">RabbitMQ {attachment.version}</Badge>
    <Select
      label={t('remote.vhost')}
      hideLabel
      value={vhost}
      onchange={(name) => navigate(['remote', name])}
      options={[...new Set([...attachment.vhosts, vhost])].map((name) => ({ value: name, label: name }))}
    />
    <Badge tone={writable ? 'warn' : 'good'}>{t(writable ? 'remote.writable' : 'remote.readOnly')}</Badge>
    {#if attachment.nodes}
      <Badge tone={down > 0 ? 'bad' : 'neutral'} title={attachment.nodes.map(({ name }) => name).join(', ')}>
        {t('remote.nodesUp', { up: attachment.nodes.length - down, total: attachment.nodes.length })}
      </Badge>
    {/if}
    <span class="grow"></span>
    {#if firehose}
      <Button icon={Radio} onclick={() => stopFirehose(firehose.vhost)}>{t('remote.firehose.stop')}</Button>
    {:else if writable}
      <Button icon={Radio} onclick={() => (isStartingFirehose = true)}>{t('remote.firehose.start')}</Button>
    {/if}
    <Button icon={writable ? Lock : LockOpen} onclick={toggleWritable}>
      {t(writable ? 'remote.allow.undo' : 'remote.allow.action')}
    </Button>
    <Button icon={Copy} onclick={copy}>{t('remote.copy.action')}</Button>
    <Button onclick={() => leave().then(onchange)}>{t('remote.leave')}</Button>
  </header>
  <div class="notices">
    {#if causes.problem}<Notice tone="bad">
        {t('remote.problem', { problem: words(causes.problem), time: formatTime(attachment.answeredAt).slice(0, 8) })}
      </Notice>{/if}
    {#if causes.firehoseFailure}<Notice tone="warn">
        {t('remote.firehose.failed', { reason: words(causes.firehoseFailure) })}
      </Notice>{/if}
    {#if firehose}
      <Notice tone="warn">
        {t('remote.firehose.on', { vhost: firehose.vhost, node: attachment.node })}
        {#if firehose.skipped > 0}{t('remote.firehose.skipped', { skipped: firehose.skipped })}{/if}
      </Notice>
    {/if}
  </div>
  <Tabs label={attachment.clusterName} {tabs} bind:value={tab}>
    {#snippet actions()}<p class="muted small truncate limits" title={t('remote.limits')}>
        {t('remote.limits')}
      </p>{/snippet}
    {#snippet children(open)}
      {#key vhost}
        {#if open === 'canvas'}{@render workbench(vhost)}{:else if open === 'messages'}<RemoteMessages
            {vhost}
          />{:else}<Cluster {attachment} {vhost} />{/if}
      {/key}
    {/snippet}
  </Tabs>
</div>

{#if isStartingFirehose}<FirehoseDialog
    {attachment}
    {vhost}
    {onchange}
    onclose={() => (isStartingFirehose = false)}
  />{/if}

{#if partialCopy}<CopyReport copy={partialCopy} onclose={() => (partialCopy = undefined)} />{/if}

<style>
  .attached {
    display: grid;
    grid-template: auto auto minmax(0, 1fr) / minmax(0, 1fr);
    --tabs-inset: 14px;
    height: 100%;
    background: var(--surface);
  }
  header {
    padding: 8px 14px 4px;
  }
  h1 {
    max-width: 170px;
    font-size: 15.5px;
  }
  .notices {
    --radius: 0;
  }
  .limits {
    margin-left: auto;
  }
</style>
