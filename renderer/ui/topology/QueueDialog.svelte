<script lang="ts">
  import { QUEUE_TYPES } from '#broker/contract';
  import { untrack } from 'svelte';
  import { t } from '../../i18n/index.ts';
  import { Checkbox, FieldRows, Select, toRows, toTable } from '../index.ts';
  import DeclarationDialog, { type DeclarationProps } from './DeclarationDialog.svelte';
  import { knownFields } from './known-arguments.ts';
  import type { QueueSpec } from './specs.ts';

  interface Props extends DeclarationProps<QueueSpec> {
    /** The form starts with these values in place of `old`. */
    draft?: QueueSpec;
  }

  const { draft, ...frame }: Props = $props();

  const initial = untrack(() => draft ?? frame.old);
  const { 'x-queue-type': initialType, ...initialArguments } = initial?.arguments ?? {};

  let type = $state(QUEUE_TYPES.find((known) => known === initialType) ?? 'classic');
  let durable = $state(initial?.durable ?? true);
  let autoDelete = $state(initial?.autoDelete ?? false);
  let rows = $state(toRows(initialArguments));
  const isClassic = $derived(type === 'classic');

  function specOf(name: string): QueueSpec {
    return {
      name,
      durable: durable || !isClassic,
      autoDelete: autoDelete && isClassic,
      arguments: { ...toTable(rows), 'x-queue-type': type },
    };
  }
</script>

<DeclarationDialog kind="queue" {specOf} {...frame}>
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
</DeclarationDialog>
