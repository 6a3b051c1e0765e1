<script lang="ts">
  import { useBench } from '../live/bench.svelte.ts';
  import BindingDialog from './BindingDialog.svelte';
  import { useBuilder } from './builder.svelte.ts';
  import ExchangeDialog from './ExchangeDialog.svelte';
  import JoinFinder from './JoinFinder.svelte';
  import QueueDialog from './QueueDialog.svelte';
  import SceneDialog from './SceneDialog.svelte';
  import type { BindingSpec, Spec } from './topology.ts';

  const { vhost } = useBench();
  const builder = useBuilder();
  const { topology } = builder;

  const { dialog } = $derived(builder);
  const old = $derived(dialog && 'old' in dialog ? dialog.old : undefined);
  const held = $derived(old && topology.held(old));

  function onclose(): void {
    builder.dialog = undefined;
  }

  function ondone(spec: Spec, lost: number): void {
    if (old) topology.redeclared(old, lost);
    else topology.created(spec);
  }
</script>

{#if dialog?.kind === 'queue'}
  <QueueDialog {vhost} old={dialog.old} draft={dialog.draft} {held} {ondone} {onclose} />
{:else if dialog?.kind === 'exchange'}
  <ExchangeDialog {vhost} old={dialog.old} {held} {ondone} {onclose} />
{:else if dialog?.kind === 'binding'}
  <BindingDialog
    {vhost}
    {onclose}
    initial={dialog.initial}
    ondone={(binding: BindingSpec) => topology.bound(binding, dialog.existing)}
  />
{:else if dialog?.kind === 'join'}
  <JoinFinder from={dialog.from} {onclose} />
{:else if dialog?.kind === 'scenes'}
  <SceneDialog {onclose} file={dialog.file} />
{/if}
