<script lang="ts">
  import type { ApiQueue } from '#broker/contract';
  import { href, navigate, urlOf } from '../../api/index.ts';
  import { formatBytes, t } from '../../i18n/index.ts';
  import { Button, Notice } from '../../ui/index.ts';
  import BrowseDialog from '../../ui/message/BrowseDialog.svelte';
  import MoveDialog from '../../ui/message/MoveDialog.svelte';
  import PublishForm from '../../ui/message/PublishForm.svelte';
  import TraceQueue from '../../ui/message/TraceQueue.svelte';
  import QueueDialog from '../../ui/topology/QueueDialog.svelte';
  import { queueSpecOf, type QueueSpec } from '../../ui/topology/specs.ts';
  import TriageDialog from '../../ui/triage/TriageDialog.svelte';
  import { deleteQueue, purgeQueue } from '../actions.ts';
  import { argumentFacts } from '../arguments-text.ts';
  import BindingList from '../bindings/BindingList.svelte';
  import Charts from '../Charts.svelte';
  import ConsumerList from '../clients/ConsumerList.svelte';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import Figures from '../Figures.svelte';
  import Fold from '../Fold.svelte';
  import { manageHref } from '../links.ts';
  import { changed, follow } from '../live-data.svelte.ts';
  import GetForm from './GetForm.svelte';
  import { setAside } from './set-aside.ts';
  import StreamClients from './StreamClients.svelte';

  interface Props {
    vhost: string;
    name: string;
  }

  const { vhost, name }: Props = $props();

  const url = $derived(urlOf('GET /queues/:vhost/:queue', { vhost, queue: name }));

  const followed = follow(() => vhost);
  const view = $derived(followed.state?.queues.get(name));
  let dialog = $state<'browse' | 'move' | 'triage'>();
  let editing = $state.raw<QueueSpec>();

  function onclose(): void {
    dialog = editing = undefined;
  }
</script>

<Detail section="queues" {url} title={(queue: ApiQueue) => queue.name}>
  {#snippet actions(queue: ApiQueue, leaveIf)}
    <Button href={href(['live', vhost], { queue: name })}>{t('manage.onCanvas')}</Button>
    <Button href={href(['messages', vhost], { queue: name })}>{t('inspector.history')}</Button>
    <Button onclick={() => (dialog = 'browse')}>{t('messages.browse.button')}</Button>
    {#if !queue.exclusive}
      {#if queue.type !== 'stream'}
        <Button disabled={!view?.counts.ready} onclick={() => (dialog = 'move')}>{t('messages.move.button')}</Button>
        <Button disabled={!view?.counts.ready} onclick={() => (dialog = 'triage')}>{t('triage.button')}</Button>
        <Button disabled={queue.messages_ready === 0 && setAside(queue).length === 0} onclick={() => purgeQueue(queue)}>
          {t('manage.queues.purge')}
        </Button>{/if}
      <Button onclick={() => (editing = queueSpecOf(queue))}>{t('ui.edit')}</Button>
      <Button variant="danger" onclick={() => leaveIf(deleteQueue(queue))}>{t('ui.delete')}</Button>
    {/if}
  {/snippet}
  {#snippet children(queue: ApiQueue)}
    {const owner = $derived(queue.owner_pid_details?.name)}
    {#if queue.exclusive}<Notice tone="info">{t('manage.queues.locked')}</Notice>{/if}
    <Figures
      figures={[
        [word('ready'), queue.messages_ready],
        [word('unacked'), queue.messages_unacknowledged],
        ...setAside(queue),
        [word('consumers'), queue.consumers],
        [t('manage.rate.publish'), queue.message_stats.publish ?? 0],
        [t('manage.rate.deliver_get'), queue.message_stats.deliver_get ?? 0],
        [t('manage.rate.ack'), queue.message_stats.ack ?? 0],
      ]}
    />
    <Fold title={t('manage.publish')}><PublishForm {vhost} to={{ exchange: '', routingKey: name }} /></Fold>
    <Fold title={t('manage.get.title')}><GetForm {queue} onbrowse={() => (dialog = 'browse')} /></Fold>
    {#if followed.state}<TraceQueue vhostState={followed.state} queue={name} />{/if}
    <Charts {url} rates={['publish', 'deliver_get', 'ack', 'redeliver']} />
    <div class="cards">
      <Facts
        title={word('details')}
        facts={[
          [word('vhost'), vhost],
          [word('type'), queue.type],
          [word('durable'), yesNo(queue.durable)],
          [word('autoDelete'), yesNo(queue.auto_delete)],
          [word('owner'), owner, manageHref('connections', owner ?? '')],
          [word('readyBytes'), formatBytes(queue.message_bytes_ready)],
        ]}
      />
      <Facts title={word('arguments')} facts={argumentFacts(queue.arguments)} hint={t('ui.none')} mono />
      <Facts
        title={word('policy')}
        facts={[
          [word('name'), queue.policy, manageHref('policies', vhost, queue.policy ?? '')],
          [t('manage.policies.operator'), queue.operator_policy],
          ...argumentFacts(queue.effective_policy_definition),
        ]}
        hint={t('manage.policies.noneApplies')}
        mono
      />
    </div>
    <BindingList
      label={t('manage.section.bindings')}
      url={urlOf('GET /queues/:vhost/:queue/bindings', { vhost, queue: name })}
      preset={{ vhost, destination: name, destinationKind: 'queue' }}
    />
    <ConsumerList url={urlOf('GET /queues/:vhost/:queue/consumers', { vhost, queue: name })} embedded />
    {#if queue.type === 'stream'}<StreamClients {vhost} queue={name} />{/if}
  {/snippet}
</Detail>

{#if editing}
  <QueueDialog {vhost} old={editing} ondone={changed} {onclose} />
{:else if dialog === 'browse'}
  <BrowseDialog
    {vhost}
    kind="queue"
    {name}
    counts={view?.counts}
    onfollow={(id: number) => navigate(['messages', vhost], { message: id })}
    {onclose}
  />
{:else if dialog === 'triage'}
  <TriageDialog
    {vhost}
    queue={name}
    queues={[...(followed.state?.queues.keys() ?? [])]}
    onfollow={(id: number) => navigate(['messages', vhost], { message: id })}
    {onclose}
  />
{:else if dialog === 'move' && followed.state && view}
  <MoveDialog vhostState={followed.state} queue={view} {onclose} />
{/if}
