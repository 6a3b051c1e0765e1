<script lang="ts">
  import { untrack } from 'svelte';
  import { parseNodeId } from '../canvas/graph/node-id.ts';
  import { joinOf } from '../canvas/joins.ts';
  import { nodeLabel } from '../canvas/node-label.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Finder } from '../ui/index.ts';
  import { exchangeLabel } from '../ui/topology/names.ts';
  import { useBuilder } from './builder.svelte.ts';

  /** Lists each node that one could be dragged to, with what that would do. */
  interface Props {
    from: string;
    onclose: () => void;
  }

  const props: Props = $props();
  const from = untrack(() => props.from);
  const canvas = useCanvas();
  const builder = useBuilder();

  const items = $derived(
    [...canvas.whole.nodes.values()].flatMap((node) => {
      const join = joinOf(from, node.id);
      if (!join) return [];
      const hint = `${t(`live.kinds.${node.column}`)} · ${t(`build.join.effects.${join}`)}`;
      return { label: nodeLabel(node), hint, run: () => builder.join(from, node.id) };
    }),
  );
</script>

<Finder
  title={t('build.join.title', { name: exchangeLabel(parseNodeId(from).name) })}
  nothing={t(from === 'exchange:' ? 'build.join.defaultExchange' : 'build.join.nothing')}
  {items}
  onclose={props.onclose}
/>
