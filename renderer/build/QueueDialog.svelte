<script lang="ts">
  import { QUEUE_TYPES } from '#broker/contract';
  import { untrack } from 'svelte';
  import { t } from '../i18n/index.ts';
  import { Checkbox, Dialog, FieldRows, Notice, Select, TextField, toRows, toTable } from '../ui/index.ts';
  import { knownFields } from './known-arguments.ts';
  import { declareQueue, refuseTaken, type QueueSpec } from './topology.ts';

  interface Props {
    vhost: string;
    onclose: () => void;
    ondone?: (queue: QueueSpec) => void;
    /** Changes an existing queue, in place of creating one. */
    change?: { queue: QueueSpec; warning: string; apply: (queue: QueueSpec) => Promise<void> };
  }

  const { vhost, onclose, ondone, change }: Props = $props();

  const initial = untrack(() => change?.queue);
  const { 'x-queue-type': initialType, ...initialArguments } = initial?.arguments ?? {};
  let name = $state(initial?.name ?? '');
  let type = $state(QUEUE_TYPES.find((known) => known === initialType) ?? 'classic');
  let durable = $state(initial?.durable ?? true);
  let autoDelete = $state(initial?.autoDelete ?? false);
  let rows = $state(toRows(initialArguments));
  const isClassic = $derived(type === 'classic');

  async function submit(): Promise<void> {
    const queue = {
      name,
      durable: durable || !isClassic,
      autoDelete: autoDelete && isClassic,
      arguments: { ...toTable(rows), 'x-queue-type': type },
    };
    if (change) return change.apply(queue);
    await refuseTaken(vhost, 'queue', name);
    await declareQueue(vhost, queue);
    ondone?.(queue);
  }
</script>

<Dialog
  title={t(change ? 'build.queue.change' : 'build.queue.title')}
  width={520}
  submitLabel={t(change ? 'build.redeclare' : 'ui.create')}
  danger={Boolean(change)}
  onsubmit={submit}
  {onclose}
>
  <TextField label={t('build.name')} mono required disabled={Boolean(change)} bind:value={name} />
  <Select
    label={t('build.type')}
    help={t(`build.queue.types.${type}`)}
    options={QUEUE_TYPES.map((value) => ({ value, label: value }))}
    bind:value={type}
  />
  {#if isClassic}
    <Checkbox label={t('build.durable')} help={t('build.queue.durableHelp')} bind:checked={durable} />
    <Checkbox label={t('build.autoDelete')} help={t('build.queue.autoDeleteHelp')} bind:checked={autoDelete} />
  {/if}
  <FieldRows label={t('build.argumentsLabel')} known={knownFields('queue', type)} bind:rows />
  {#if change}<Notice tone="warn">{change.warning}</Notice>{/if}
</Dialog>
