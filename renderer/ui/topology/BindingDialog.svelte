<script lang="ts">
  import { DESTINATION_KINDS, EXCHANGE_TYPES } from '#broker/contract';
  import type { AppliedEdit } from '#tutorials/contract';
  import { untrack } from 'svelte';
  import { loadColumns, resource, urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Dialog, FieldRows, NameField, Select, TextField, toRows, toTable } from '../index.ts';
  import { edit } from '../plan/question.svelte.ts';
  import { knownFields } from './known-arguments.ts';
  import type { BindingSpec } from './specs.ts';

  interface Props {
    vhost: string;
    initial?: Partial<BindingSpec>;
    /** The form changes this one, and without it makes a new one. */
    old?: BindingSpec;
    onclose: () => void;
    ondone?: (binding: BindingSpec, applied: AppliedEdit) => unknown;
  }

  const { vhost, initial, old, onclose, ondone }: Props = $props();

  const given = untrack(() => old ?? initial) ?? {};
  const hasBothEnds = given.source !== undefined && given.destination !== undefined;
  let source = $state(given.source ?? '');
  let destination = $state(given.destination ?? '');
  let destinationKind = $state(given.destinationKind ?? 'queue');
  let routingKey = $state(given.routingKey ?? '');
  let rows = $state(toRows(given.arguments));

  const exchanges = resource(() =>
    loadColumns(urlOf('GET /exchanges/:vhost', { vhost }), ['name', 'type', 'arguments']),
  );
  const queues = resource(async () =>
    hasBothEnds ? [] : loadColumns(urlOf('GET /queues/:vhost', { vhost }), ['name']),
  );
  const exchangeNames = $derived(exchanges.value?.map(({ name }) => name) ?? []);
  const type = $derived.by(() => {
    const exchange = exchanges.value?.find(({ name }) => name === source);
    return EXCHANGE_TYPES.find((known) => known === (exchange?.arguments['x-delayed-type'] ?? exchange?.type));
  });

  async function submit(): Promise<void> {
    const binding = { source, destination, destinationKind, routingKey, arguments: toTable(rows) };
    const question = { title: t('build.binding.between', { source, destination }), action: t('build.binding.submit') };
    const applied = await edit(vhost, [{ do: 'bind', binding, inPlaceOf: old }], question);
    if (applied) await ondone?.(binding, applied);
  }
</script>

<Dialog
  title={hasBothEnds
    ? t(old ? 'build.binding.change' : 'build.binding.between', { source, destination })
    : t('build.binding.title')}
  description={old && t('build.binding.changeHelp')}
  width={500}
  submitLabel={t(old ? 'ui.save' : 'build.binding.submit')}
  onsubmit={submit}
  {onclose}
>
  {#if !hasBothEnds}
    <NameField label={t('build.binding.source')} required names={exchangeNames} bind:value={source} />
    <div class="columns">
      <Select
        label={t('build.binding.destinationKind')}
        options={DESTINATION_KINDS.map((value) => ({ value, label: t(`live.kinds.${value}`) }))}
        bind:value={destinationKind}
      />
      <NameField
        label={t('build.binding.destination')}
        required
        names={destinationKind === 'queue' ? (queues.value?.map(({ name }) => name) ?? []) : exchangeNames}
        bind:value={destination}
      />
    </div>
  {/if}
  <TextField
    label={t('build.binding.key')}
    help={type && type !== 'x-delayed-message' ? t(`build.binding.keyHelp.${type}`) : undefined}
    mono
    bind:value={routingKey}
  />
  {#if type === 'headers' || rows.length > 0}
    <FieldRows label={t('build.binding.headers')} known={knownFields('binding', 'headers')} bind:rows />
  {/if}
</Dialog>
