<script lang="ts">
  import { exchangeAlias, type VhostState } from '#broker/contract';
  import type { Actor } from '#tutorials/contract';
  import Focus from '@lucide/svelte/icons/focus';
  import Spline from '@lucide/svelte/icons/spline';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Snippet } from 'svelte';
  import { href } from '../api/index.ts';
  import { isBuiltInExchange } from '../canvas/graph/graph.ts';
  import { parseNodeId } from '../canvas/graph/node-id.ts';
  import { startsJoins } from '../canvas/joins.ts';
  import { nodeLabel } from '../canvas/node-label.ts';
  import { presenceOf } from '../canvas/presence.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { IconButton, Pager } from '../ui/index.ts';
  import { exchangeLabel } from '../ui/topology/names.ts';
  import ActorDetails from './ActorDetails.svelte';
  import ClientDetails from './ClientDetails.svelte';
  import { useEditor } from './editor.ts';
  import ExchangeDetails from './ExchangeDetails.svelte';
  import NodeFindings from './NodeFindings.svelte';
  import Panel from './Panel.svelte';
  import QueueDetails from './QueueDetails.svelte';

  interface Props {
    id: string;
    vhostState: VhostState;
    actorForm: Snippet<[Actor]>;
    onclose: () => void;
  }

  const { id, vhostState, actorForm, onclose }: Props = $props();
  const canvas = useCanvas();
  const editor = useEditor();

  const PAGE_SIZE = 15;
  let page = $state(0);

  const { kind, name } = $derived(parseNodeId(id));
  const node = $derived(canvas.graph.nodes.get(id) ?? canvas.whole.nodes.get(id));
  const queue = $derived(kind === 'queue' ? vhostState.queues.get(name) : undefined);
  const exchange = $derived(kind === 'exchange' ? vhostState.exchanges.get(name) : undefined);
  const { status, client, consumer } = $derived(presenceOf(id, vhostState, canvas.actors));
  // A built-in consumer that also publishes has a second node among the producers.
  const actor = $derived(status ?? canvas.actors.find(client?.actor ?? ''));
  const title = $derived(node ? nodeLabel(node) : (client?.name ?? exchangeLabel(name)));
  const subtitle = $derived(
    [node && t(`live.kinds.${node.column}`), (queue ?? exchange)?.type, status && t('inspector.actor.builtIn')]
      .filter(Boolean)
      .join(' · '),
  );
  const isRemovable = $derived(canvas.can.edit && Boolean(queue ?? status ?? (exchange && !isBuiltInExchange(name))));

  const managed = $derived.by(() => {
    if (queue ?? exchange) return href(['manage', `${kind}s`, canvas.vhost, exchangeAlias(name)]);
    return client?.closedAt === null && client.connection
      ? href(['manage', 'connections', client.connection])
      : undefined;
  });

  /** A group opens to the page of its members that is being looked at. */
  const members = $derived(node?.members?.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
</script>

<Panel {title} {subtitle} {onclose}>
  {#snippet actions()}
    {#if node && canvas.can.edit && startsJoins(kind)}
      <IconButton
        icon={Spline}
        label="{t('build.join.title', { name: title })} (J)"
        onclick={() => editor.askForJoin()}
      />
    {/if}
    {#if node}<IconButton
        icon={Focus}
        label={t('live.focus.enter')}
        onclick={() => canvas.setFocus(members?.map((member) => member.id) ?? [id])}
      />{/if}
    {#if isRemovable}<IconButton icon={Trash} label={t('ui.delete')} onclick={() => editor.removeSelected()} />{/if}
  {/snippet}
  {#if kind === 'queue' || kind === 'exchange'}
    <NodeFindings {vhostState} {kind} id={name} onselect={canvas.show} />
  {:else if client}
    <NodeFindings {vhostState} kind="client" id={client.id} onselect={canvas.show} />
  {/if}
  {#if queue}
    <QueueDetails {queue} {vhostState} />
  {:else if exchange}
    <ExchangeDetails {exchange} {vhostState} />
  {:else if actor}
    <ActorDetails status={actor}>{@render actorForm(actor.actor)}</ActorDetails>
  {:else if client}
    <ClientDetails {client} {consumer} {vhostState} />
  {:else if members}
    <div class="stack tight">
      {#each members as member (member.id)}<button type="button" class="link" onclick={() => canvas.reveal(member.id)}>
          {nodeLabel(member)}
        </button>{/each}
    </div>
    <Pager bind:page pageSize={PAGE_SIZE} total={node?.members?.length ?? 0} />
  {:else}
    <p class="muted">{t('inspector.gone')}</p>
  {/if}
  {#if managed && canvas.can.browse}<a class="small" href={managed}>{t('inspector.inManage')}</a>{/if}
</Panel>
