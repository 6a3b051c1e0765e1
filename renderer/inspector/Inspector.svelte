<script lang="ts">
  import type { VhostState } from '#broker/contract';
  import type { Actor } from '#tutorials/contract';
  import type { Snippet } from 'svelte';
  import { nodeLabel } from '../canvas/node-label.ts';
  import { useCanvas, type Selection } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import BindingList from './BindingList.svelte';
  import MessagePanel from './MessagePanel.svelte';
  import NodePanel from './NodePanel.svelte';
  import Panel from './Panel.svelte';

  interface Props {
    selection: Selection;
    vhostState: VhostState;
    actorForm: Snippet<[Actor]>;
  }

  const { selection, vhostState, actorForm }: Props = $props();
  const canvas = useCanvas();

  const link = $derived(selection.kind === 'link' ? canvas.graph.links.get(selection.id) : undefined);
  const ends = $derived([link?.from, link?.to].flatMap((id) => canvas.graph.nodes.get(id ?? '') ?? []));
  const bindings = $derived(link?.bindings.flatMap(({ id }) => vhostState.bindings.get(id) ?? []) ?? []);
  const initial = $derived.by(() => {
    const [first] = bindings;
    return first?.source
      ? { source: first.source, destination: first.destination, destinationKind: first.destinationKind }
      : undefined;
  });

  function onclose(): void {
    canvas.selection = undefined;
  }
</script>

{#if selection.kind === 'message'}
  <MessagePanel
    vhost={canvas.vhost}
    id={selection.id}
    source={canvas.source}
    onexplain={canvas.explain}
    onopen={(id: number) => canvas.show({ kind: 'message', id })}
    {onclose}
  />
{:else}
  {#key selection.id}
    {#if selection.kind === 'node'}
      <NodePanel id={selection.id} {vhostState} {actorForm} {onclose} />
    {:else}
      <Panel title={ends.map(nodeLabel).join(' → ') || t('inspector.bindings')} {onclose}>
        <BindingList {bindings} end="destination" {initial} />
      </Panel>
    {/if}
  {/key}
{/if}
