<script lang="ts">
  import { t } from '../i18n/index.ts';
  import { useBench } from '../live/bench.svelte.ts';
  import BindingDialog from './BindingDialog.svelte';
  import { useBuilder } from './builder.svelte.ts';
  import ExchangeDialog from './ExchangeDialog.svelte';
  import QueueDialog from './QueueDialog.svelte';
  import SceneDialog from './SceneDialog.svelte';
  import type { BindingSpec, ExchangeSpec, QueueSpec } from './topology.ts';

  const { vhost } = useBench();
  const builder = useBuilder();
  const { topology } = builder;

  const { dialog } = $derived(builder);

  function onclose(): void {
    builder.dialog = undefined;
  }

  function changeOf(
    kind: 'queue' | 'exchange',
    old: QueueSpec,
  ): { warning: string; apply: (next: QueueSpec) => Promise<void> } {
    return {
      warning: t('build.redeclareWarning', { messages: topology.held(kind, old.name) }),
      apply: (next) => topology.redeclare(kind, old, next),
    };
  }
</script>

{#if dialog?.kind === 'queue'}
  <QueueDialog
    {vhost}
    {onclose}
    ondone={({ name }: QueueSpec) => topology.created('queue', name)}
    change={dialog.change && { queue: dialog.change.draft, ...changeOf('queue', dialog.change.old) }}
  />
{:else if dialog?.kind === 'exchange'}
  <ExchangeDialog
    {vhost}
    {onclose}
    ondone={({ name }: ExchangeSpec) => topology.created('exchange', name)}
    change={dialog.change && { exchange: dialog.change, ...changeOf('exchange', dialog.change) }}
  />
{:else if dialog?.kind === 'binding'}
  <BindingDialog
    {vhost}
    {onclose}
    initial={dialog.initial}
    ondone={(binding: BindingSpec) => topology.bound(binding, dialog.existing)}
  />
{:else if dialog?.kind === 'scenes'}
  <SceneDialog {onclose} file={dialog.file} />
{/if}
