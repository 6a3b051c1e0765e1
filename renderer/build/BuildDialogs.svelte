<script lang="ts">
  import { useCanvas } from '../canvas/state.svelte.ts';
  import BindingDialog from '../ui/topology/BindingDialog.svelte';
  import ExchangeDialog from '../ui/topology/ExchangeDialog.svelte';
  import QueueDialog from '../ui/topology/QueueDialog.svelte';
  import { useBuilder } from './builder.svelte.ts';
  import JoinFinder from './JoinFinder.svelte';
  import SceneDialog from './SceneDialog.svelte';

  const { vhost } = useCanvas();
  const builder = useBuilder();
  const { dialog } = $derived(builder);

  function onclose(): void {
    builder.dialog = undefined;
  }
</script>

{#if dialog?.kind === 'queue'}
  <QueueDialog {vhost} old={dialog.old} draft={dialog.draft} ondone={builder.declared} {onclose} />
{:else if dialog?.kind === 'exchange'}
  <ExchangeDialog {vhost} old={dialog.old} ondone={builder.declared} {onclose} />
{:else if dialog?.kind === 'binding'}
  <BindingDialog {vhost} initial={dialog.initial} ondone={builder.bound} {onclose} />
{:else if dialog?.kind === 'join'}
  <JoinFinder from={dialog.from} {onclose} />
{:else if dialog?.kind === 'scenes'}
  <SceneDialog {onclose} file={dialog.file} />
{/if}
