<script lang="ts">
  import type { MapFocus } from '#broker/contract';
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import LayoutGrid from '@lucide/svelte/icons/layout-grid';
  import Maximize from '@lucide/svelte/icons/maximize';
  import Minus from '@lucide/svelte/icons/minus';
  import Network from '@lucide/svelte/icons/network';
  import Plus from '@lucide/svelte/icons/plus';
  import Presentation from '@lucide/svelte/icons/presentation';
  import Search from '@lucide/svelte/icons/search';
  import Workflow from '@lucide/svelte/icons/workflow';
  import { SvelteFlowProvider } from '@xyflow/svelte';
  import { onMount, untrack } from 'svelte';
  import { href, rememberQuery, route } from '../../api/index.ts';
  import BuildDialogs from '../../build/BuildDialogs.svelte';
  import { Builder, provideBuilder } from '../../build/builder.svelte.ts';
  import BuildTools from '../../build/BuildTools.svelte';
  import ConsumerForm from '../../build/ConsumerForm.svelte';
  import ProducerForm from '../../build/ProducerForm.svelte';
  import { isOfShop, startShop } from '../../build/shop.ts';
  import ShopGuide from '../../build/ShopGuide.svelte';
  import Canvas from '../../canvas/drawing/Canvas.svelte';
  import { nodeLabel } from '../../canvas/node-label.ts';
  import { usePlainView } from '../../canvas/plain-view.ts';
  import { provideCanvas, type CanvasState } from '../../canvas/state.svelte.ts';
  import { t } from '../../i18n/index.ts';
  import { provideEditor } from '../../inspector/editor.ts';
  import Inspector from '../../inspector/Inspector.svelte';
  import CanvasNotes from '../../live/CanvasNotes.svelte';
  import { actionOf, type KeyAction } from '../../live/keys.ts';
  import KeysDialog from '../../live/KeysDialog.svelte';
  import { setPaused, step } from '../../live/time-control.ts';
  import TimeControls from '../../live/TimeControls.svelte';
  import { attempt, Button, EmptyState, Finder, IconButton } from '../../ui/index.ts';
  import type { DrawerOptions } from './drawer-options.ts';
  import Drawer from './Drawer.svelte';

  interface Props {
    canvas: CanvasState;
    drawer: DrawerOptions | undefined;
  }

  const props: Props = $props();
  const canvas = provideCanvas(untrack(() => props.canvas));
  const builder = provideBuilder(new Builder(canvas));
  provideEditor(builder);
  const isPlain = usePlainView();
  const { feed, animator, rewind, vhost } = canvas;

  let view = $state<{ fit(): void; zoom(factor: number): void }>();
  let overlay = $state<'find' | 'keys'>();

  onMount(() => canvas.start());

  const viewActions: Partial<Record<KeyAction, () => unknown>> = {
    slower: () => animator.changeSpeed(-1),
    faster: () => animator.changeSpeed(1),
    fit: () => view?.fit(),
    zoomIn: () => view?.zoom(1.25),
    zoomOut: () => view?.zoom(0.8),
    find: () => (overlay = 'find'),
    rewind: () => (rewind.isPlaying ? rewind.hold() : rewind.play()),
    live: () => rewind.goLive(),
    present: () => (canvas.isPresenting = !canvas.isPresenting),
    deselect: () => (canvas.selection ? (canvas.selection = undefined) : (canvas.isPresenting = false)),
    help: () => (overlay = 'keys'),
  };
  const brokerActions: typeof viewActions = {
    pause: () => setPaused(vhost, !feed.state?.controls.paused),
    step: () => (feed.state?.controls.paused ? step(vhost) : setPaused(vhost, true)),
    send: () => builder.sendOne(),
    join: () => builder.askForJoin(),
    remove: () => builder.removeSelected(),
    undo: () => builder.edits.undo(),
  };
  const viewButtons = [
    ['find', Search],
    ['zoomOut', Minus],
    ['zoomIn', Plus],
    ['fit', Maximize],
    ['present', Presentation],
    ['help', Keyboard],
  ] as const;

  function showMap(focus: MapFocus | undefined): void {
    canvas.map = focus;
    rememberQuery(canvas.source.broker === 'local' ? 'live' : 'remote', focus ? { map: '', ...focus } : {});
  }

  function followAddress(): void {
    if (!route.query.has('map')) canvas.map = undefined;
  }

  function press(event: KeyboardEvent): void {
    if (canvas.map) return;
    const name = actionOf(event);
    // A key must not do what the page has no button to undo.
    if (isPlain() && name !== 'deselect') return;
    const action = name && (viewActions[name] ?? (canvas.can.control ? brokerActions[name] : undefined));
    if (!action) return;
    event.preventDefault();
    void attempt(action);
  }
</script>

<svelte:window onkeydown={press} onhashchange={followAddress} />

<div class={['workbench', { presenting: canvas.isPresenting }]}>
  <div class="middle">
    {#if canvas.actors.settings.some(isOfShop) && !canvas.isPresenting}<ShopGuide />{/if}
    {#if canvas.map}
      {#await import('../../map/MapView.svelte') then { default: MapView }}
        <MapView {vhost} source={canvas.source} focus={canvas.map ?? {}} onfocus={showMap} />
      {/await}
    {:else}
      <div class="viewport">
        <div class="bar top row wrap">
          {#if canvas.can.edit && !canvas.isPresenting && !isPlain()}<BuildTools />{/if}
          {#if !isPlain() || feed.state?.controls.paused}<span class="row end"><TimeControls /></span>{/if}
        </div>
        <SvelteFlowProvider>
          <Canvas bind:this={view} onjoin={(from: string, to: string) => void attempt(() => builder.join(from, to))} />
        </SvelteFlowProvider>
        {#if animator.state && canvas.whole.nodes.size === 0 && canvas.can.showPresent}
          <div class="blank">
            <EmptyState
              icon={Workflow}
              title={t('live.empty.title')}
              body={t(canvas.can.edit ? 'live.empty.body' : 'live.empty.remote')}
            >
              {#if canvas.can.edit}
                <Button variant="primary" onclick={() => startShop(canvas, builder)}>{t('shop.start')}</Button>
                <Button onclick={() => (builder.dialog = { kind: 'scenes' })}>
                  {t('build.scenes.readyMade')}
                </Button>
                <Button href={href(['connect'])}>{t('live.empty.connect')}</Button>
              {/if}
            </EmptyState>
          </div>
        {/if}
        <div class="bar bottom row">
          <span class="row wrap">
            {#if !isPlain() && !canvas.isPresenting}
              <Button icon={Network} onclick={() => showMap({})}>{t('map.title')}</Button>
            {/if}
            <CanvasNotes />
          </span>
          {#if !isPlain()}
            <span class="row end cluster">
              <IconButton icon={LayoutGrid} label={t('live.tidy')} onclick={() => builder.tidy()} />
              {#each viewButtons as [action, icon] (action)}
                <IconButton {icon} label={t(`live.keys.${action}`)} onclick={viewActions[action]} />
              {/each}
            </span>
          {/if}
        </div>
      </div>
      {#if feed.state && !canvas.isPresenting && !props.drawer?.isHidden}<Drawer
          vhostState={feed.state}
          editor={props.drawer?.editor}
        />{/if}
    {/if}
  </div>
  {#if canvas.selection && !canvas.map && feed.state}
    <Inspector selection={canvas.selection} vhostState={feed.state}>
      {#snippet actorForm(actor)}
        {#if actor.kind === 'producer'}<ProducerForm producer={actor} />{:else}<ConsumerForm consumer={actor} />{/if}
      {/snippet}
    </Inspector>
  {/if}
</div>

<BuildDialogs />
{#if overlay === 'keys'}
  <KeysDialog onclose={() => (overlay = undefined)} />
{:else if overlay === 'find'}
  <Finder
    title={t('live.keys.find')}
    items={[...canvas.whole.nodes.values()].map((node) => ({
      label: nodeLabel(node),
      hint: t(`live.kinds.${node.column}`),
      run: () => canvas.reveal(node.id),
    }))}
    onclose={() => (overlay = undefined)}
  />
{/if}

<style>
  .workbench {
    display: flex;
    width: 100%;
    min-width: 0;
    height: 100%;
    min-height: 0;
    overflow: hidden;
  }
  .presenting {
    position: fixed;
    z-index: 20;
    inset: 0;
  }
  .middle {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .viewport {
    position: relative;
    flex: 1;
    min-height: 0;
    container-type: inline-size;
  }
  .bar {
    position: absolute;
    z-index: 5;
    right: 10px;
    left: 10px;
    gap: 6px;
    pointer-events: none;
  }
  .bar > :global(*) {
    pointer-events: auto;
  }
  .top {
    top: 10px;
  }
  .bottom {
    bottom: 8px;
    align-items: flex-end;
  }
  .end {
    flex: none;
    gap: 6px;
    margin-left: auto;
  }
  .cluster {
    gap: 0;
    padding: 2px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  .blank {
    position: absolute;
    z-index: 4;
    inset: 0;
    display: flex;
  }
</style>
