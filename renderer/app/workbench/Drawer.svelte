<script lang="ts">
  import type { VhostState } from '#broker/contract';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import { untrack } from 'svelte';
  import { innerHeight } from 'svelte/reactivity/window';
  import PublishForm from '../../ui/message/PublishForm.svelte';
  import { clientOf, parseNodeId } from '../../canvas/graph/node-id.ts';
  import { usePlainView } from '../../canvas/plain-view.ts';
  import { useCanvas } from '../../canvas/state.svelte.ts';
  import CoachPanel from '../../coach/CoachPanel.svelte';
  import FaultsPanel from '../../faults/FaultsPanel.svelte';
  import { t } from '../../i18n/index.ts';
  import Timeline from '../../live/Timeline.svelte';
  import CodeView from '../../ui/code/CodeView.svelte';
  import { isAlert } from '../../ui/findings/findings.ts';
  import { IconButton, Tabs } from '../../ui/index.ts';
  import WirePanel from '../../wire/WirePanel.svelte';
  import type { DrawerOptions } from './drawer-options.ts';

  interface Props extends Pick<DrawerOptions, 'editor'> {
    vhostState: VhostState;
  }

  const { vhostState, editor }: Props = $props();
  const canvas = useCanvas();
  const isPlain = usePlainView();

  const CLOSED = 37;
  const HEIGHTS: Record<string, number> = $derived({
    timeline: 174,
    publish: 236,
    editor: Math.round((innerHeight.current ?? 720) * 0.55),
  });
  const HIGH = 310;

  /** A refused login, for one, belongs to no vhost, and a newcomer would take it for their own mistake. */
  const findings = $derived(
    isPlain()
      ? new Map([...vhostState.findings].filter(([, { vhost }]) => vhost === canvas.vhost))
      : vhostState.findings,
  );
  const alerts = $derived([...findings.values()].filter(isAlert).length);
  const allTabs = $derived([
    ...(editor ? [{ id: 'editor', label: t('editor.title') }] : []),
    { id: 'timeline', label: t('live.timeline.title') },
    ...(canvas.can.control
      ? [
          { id: 'publish', label: t('build.publish.title') },
          { id: 'wire', label: t('wire.title') },
          { id: 'code', label: t('code.title') },
          { id: 'coach', label: t('coach.title'), count: alerts },
          { id: 'faults', label: t('faults.title') },
        ]
      : []),
  ]);
  const selectedNode = $derived(canvas.selection?.kind === 'node' ? canvas.selection.id : undefined);
  const client = $derived(selectedNode && clientOf(vhostState, selectedNode));

  const subject = $derived.by(() => {
    const { kind, name } = parseNodeId(selectedNode ?? '');
    if (kind === 'sender' || kind === 'worker') return `actor:${name}` as const;
    return kind === 'queue' || kind === 'exchange' ? (`${kind}:${name}` as const) : undefined;
  });

  const editorWantedBy = $derived(editor?.wantedBy);
  let tab = $state(untrack(() => (editorWantedBy === undefined ? 'timeline' : 'editor')));
  let isOpen = $state(true);
  const isAdvanced = (id: string): boolean =>
    ['publish', 'wire', 'code', 'faults'].includes(id) || (id === 'coach' && alerts === 0);
  const tabs = $derived(allTabs.filter(({ id }) => !isPlain() || id === tab || !isAdvanced(id)));
  let chosenHeight = $state<number>();
  const tallest = $derived((innerHeight.current ?? 720) - 220);
  const height = $derived(isOpen ? Math.min(tallest, chosenHeight ?? HEIGHTS[tab] ?? HIGH) : CLOSED);

  function resizeBy(pixels: number): void {
    chosenHeight = Math.max(100, height + pixels);
    isOpen = true;
  }

  function dragEdge(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      resizeBy(event.currentTarget.getBoundingClientRect().top + 3 - event.clientY);
  }

  function pressOnEdge({ key }: KeyboardEvent): void {
    if (key === 'ArrowUp' || key === 'ArrowDown') resizeBy(key === 'ArrowUp' ? 40 : -40);
  }

  function open(id: string): void {
    [tab, isOpen] = [id, true];
  }

  $effect(() => {
    if (editorWantedBy !== undefined) open('editor');
    else if (untrack(() => tab) === 'editor') tab = 'timeline';
  });
</script>

<section aria-label={t('live.drawer.title')} style:height="{height}px">
  <div
    class="edge"
    role="slider"
    tabindex="0"
    aria-label={t('live.drawer.height')}
    aria-orientation="vertical"
    aria-valuenow={height}
    aria-valuemin={CLOSED}
    aria-valuemax={tallest}
    onpointerdown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
    onpointermove={dragEdge}
    onkeydown={pressOnEdge}
  ></div>
  <Tabs label={t('live.drawer.title')} {tabs} bind:value={() => tab, open}>
    {#snippet actions()}
      <IconButton
        icon={isOpen ? ChevronDown : ChevronUp}
        label={t(isOpen ? 'live.drawer.close' : 'live.drawer.open')}
        onclick={() => (isOpen = !isOpen)}
      />
    {/snippet}
    {#snippet children(id)}
      {#if isOpen}
        {#if id === 'timeline'}<Timeline />
        {:else if id === 'publish'}<PublishForm vhost={vhostState.vhost} {vhostState} />
        {:else if id === 'editor'}{@render editor?.panel()}
        {:else if id === 'wire'}<WirePanel vhost={canvas.vhost} {client} />
        {:else if id === 'code'}<CodeView vhost={canvas.vhost} {subject} />
        {:else if id === 'coach'}<CoachPanel vhostState={{ ...vhostState, findings }} onselect={canvas.show} />
        {:else}<FaultsPanel {vhostState} />{/if}
      {/if}
    {/snippet}
  </Tabs>
</section>

<style>
  section {
    --tabs-inset: 14px;
    position: relative;
    display: flex;
    flex: none;
    border-top: 1px solid var(--border);
    background: var(--surface);
  }
  .edge {
    position: absolute;
    z-index: 6;
    inset: -4px 0 auto;
    height: 7px;
    cursor: row-resize;
    touch-action: none;
  }
  .edge:hover {
    background: var(--border);
  }
</style>
