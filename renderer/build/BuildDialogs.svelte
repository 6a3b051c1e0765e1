<script lang="ts">
  import type { AppliedEdit } from '#tutorials/contract';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import BindingDialog from '../ui/topology/BindingDialog.svelte';
  import { useBuilder } from './builder.svelte.ts';
  import ExchangeDialog from '../ui/topology/ExchangeDialog.svelte';
  import JoinFinder from './JoinFinder.svelte';
  import QueueDialog from '../ui/topology/QueueDialog.svelte';
  import SceneDialog from './SceneDialog.svelte';
  import type { BindingSpec, Spec } from '../ui/topology/specs.ts';

  const { vhost } = useCanvas();
  const builder = useBuilder();
  const { topology } = builder;

  const { dialog } = $derived(builder);

  function onclose(): void {
    builder.dialog = undefined;
  }

  function ondone(spec: Spec, applied: AppliedEdit, isNew: boolean): void {
    if (isNew) topology.created(spec, applied);
    else builder.edits.record('change', spec.name, applied);
  }
</script>

{#if dialog?.kind === 'queue'}
  <QueueDialog {vhost} old={dialog.old} draft={dialog.draft} {ondone} {onclose} />
{:else if dialog?.kind === 'exchange'}
  <ExchangeDialog {vhost} old={dialog.old} {ondone} {onclose} />
{:else if dialog?.kind === 'binding'}
  <BindingDialog
    {vhost}
    {onclose}
    initial={dialog.initial}
    ondone={(binding: BindingSpec, applied: AppliedEdit) => topology.bound(binding, applied)}
  />
{:else if dialog?.kind === 'join'}
  <JoinFinder from={dialog.from} {onclose} />
{:else if dialog?.kind === 'scenes'}
  <SceneDialog {onclose} file={dialog.file} />
{/if}
