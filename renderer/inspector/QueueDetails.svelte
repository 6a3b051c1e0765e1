<script lang="ts">
  import type { QueueView, VhostState } from '#broker/contract';
  import { href } from '../api/index.ts';
  import { nodeId } from '../canvas/graph/node-id.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { formatBytes, t } from '../i18n/index.ts';
  import Facts from '../ui/Facts.svelte';
  import { Button } from '../ui/index.ts';
  import BrowseDialog from '../ui/message/BrowseDialog.svelte';
  import MoveDialog from '../ui/message/MoveDialog.svelte';
  import TraceQueue from '../ui/message/TraceQueue.svelte';
  import StreamTracking from '../ui/topology/StreamTracking.svelte';
  import TriageDialog from '../ui/triage/TriageDialog.svelte';
  import BindingList from './BindingList.svelte';
  import { useEditor } from './editor.ts';
  import Figures from './Figures.svelte';

  interface Props {
    queue: QueueView;
    vhostState: VhostState;
  }

  const { queue, vhostState }: Props = $props();
  const canvas = useCanvas();
  const editor = useEditor();
  const { vhost } = canvas;

  const MOST_CONSUMERS = 20;

  let dialog = $state<'browse' | 'move' | 'triage'>();
  const { name } = $derived(queue);
  const { bytes, ...counts } = $derived(queue.counts);
  const { bindings: allBindings } = $derived(vhostState);
  const bindings = $derived(
    [...allBindings.values()].filter(
      ({ destination, destinationKind }) => destinationKind === 'queue' && destination === name,
    ),
  );
  const consumers = $derived([...vhostState.consumers.values()].filter((consumer) => consumer.queue === name));
  const canTake = $derived(queue.counts.ready > 0 && queue.type !== 'stream');
  const canPurge = $derived(canTake || (counts.retained ?? 0) + (counts.delayed ?? 0) > 0);
</script>

<Figures
  counts={{ ...counts, consumers: consumers.filter(({ polling }) => !polling).length }}
  main={['ready', 'unacked', 'consumers']}
/>
{#if canvas.can.browse}
  <div class="row wrap">
    <Button size="small" onclick={() => (dialog = 'browse')}>{t('messages.browse.button')}</Button>
    <Button size="small" disabled={!canTake} onclick={() => (dialog = 'move')}>{t('messages.move.button')}</Button>
    {#if canTake && !queue.exclusive}<Button size="small" onclick={() => (dialog = 'triage')}>
        {t('triage.button')}
      </Button>{/if}
    <Button size="small" variant="danger" disabled={!canPurge} onclick={() => editor.purge(name)}>
      {t('build.purge.button')}
    </Button>
    <Button size="small" href={href(['messages', vhost], { queue: name })}>{t('inspector.history')}</Button>
  </div>
{/if}
{#if queue.type === 'stream' && canvas.can.browse}{#key name}<StreamTracking {vhost} queue={name} />{/key}{/if}
<BindingList {bindings} end="source" initial={{ destination: name, destinationKind: 'queue' }} />
<section class="stack tight">
  <h3 class="eyebrow">{t('inspector.figures.consumers')}</h3>
  {#each consumers.slice(0, MOST_CONSUMERS) as consumer (consumer.id)}
    <div class="row small">
      <button type="button" class="link grow" onclick={() => canvas.reveal(nodeId('consumer', consumer.id))}>
        {vhostState.clients.get(consumer.client)?.name ?? consumer.tag}
      </button>
      {#if consumer.polling}<span class="muted">basic.get ·</span>{/if}
      <span class="muted numeric">{t('inspector.holding', { held: consumer.counts.unacked })}</span>
    </div>
  {:else}
    <p class="small muted">{t('inspector.noConsumers')}</p>
  {/each}
  {#if consumers.length > MOST_CONSUMERS}<p class="small muted">+{consumers.length - MOST_CONSUMERS}</p>{/if}
</section>
<section class="stack tight">
  <div class="row">
    <h3 class="eyebrow grow">{t('inspector.declaration')}</h3>
    {#if canvas.can.edit && !queue.exclusive}
      <Button size="small" onclick={() => editor.askToChange(queue)}>
        {t('inspector.change')}
      </Button>
    {/if}
  </div>
  <Facts
    facts={[
      [t('build.durable'), queue.durable],
      [t('build.autoDelete'), queue.autoDelete],
      [t('inspector.exclusive'), queue.exclusive],
      ...Object.entries(queue.arguments),
      ...(queue.leader === undefined ? [] : [[t('live.queue.leader'), queue.leader] as const]),
      [t('inspector.size'), formatBytes(bytes)],
    ]}
  />
</section>
{#if canvas.can.control}<TraceQueue {vhostState} queue={name} />{/if}

{#if dialog === 'browse'}
  <BrowseDialog
    {vhost}
    kind="queue"
    {name}
    counts={queue.counts}
    onclose={() => (dialog = undefined)}
    onfollow={(id: number) => canvas.show({ kind: 'message', id })}
  />
{:else if dialog === 'triage'}
  <TriageDialog
    {vhost}
    queue={name}
    queues={[...vhostState.queues.keys()]}
    onclose={() => (dialog = undefined)}
    onfollow={(id: number) => canvas.show({ kind: 'message', id })}
  />
{:else if dialog === 'move'}
  <MoveDialog {vhostState} {queue} onclose={() => (dialog = undefined)} />
{/if}
