<script lang="ts">
  import { EXCHANGE_TYPES } from '#broker/contract';
  import { untrack } from 'svelte';
  import { t } from '../i18n/index.ts';
  import { Checkbox, Dialog, FieldRows, Notice, Select, TextField, toRows, toTable } from '../ui/index.ts';
  import { knownFields } from './known-arguments.ts';
  import { declareExchange, refuseTaken, type ExchangeSpec } from './topology.ts';

  interface Props {
    vhost: string;
    onclose: () => void;
    ondone?: (exchange: ExchangeSpec) => void;
    /** Changes an existing exchange, in place of creating one. */
    change?: { exchange: ExchangeSpec; warning: string; apply: (exchange: ExchangeSpec) => Promise<void> };
  }

  const { vhost, onclose, ondone, change }: Props = $props();

  const initial = untrack(() => change?.exchange);
  let name = $state(initial?.name ?? '');
  let type = $state(EXCHANGE_TYPES.find((known) => known === initial?.type) ?? 'direct');
  let durable = $state(initial?.durable ?? true);
  let autoDelete = $state(initial?.autoDelete ?? false);
  let internal = $state(initial?.internal ?? false);
  let rows = $state(toRows(initial?.arguments));

  /** A delayed exchange is refused without the type that it routes by. */
  function followType(chosen: string): void {
    const others = rows.filter((row) => row.name !== 'x-delayed-type');
    rows = chosen === 'x-delayed-message' ? [...toRows({ 'x-delayed-type': 'direct' }), ...others] : others;
  }

  async function submit(): Promise<void> {
    const exchange = { name, type, durable, autoDelete, internal, arguments: toTable(rows) };
    if (change) return change.apply(exchange);
    await refuseTaken(vhost, 'exchange', name);
    await declareExchange(vhost, exchange);
    ondone?.(exchange);
  }
</script>

<Dialog
  title={t(change ? 'build.exchange.change' : 'build.exchange.title')}
  width={520}
  submitLabel={t(change ? 'build.redeclare' : 'ui.create')}
  danger={Boolean(change)}
  onsubmit={submit}
  {onclose}
>
  <TextField label={t('build.name')} mono required disabled={Boolean(change)} bind:value={name} />
  <Select
    label={t('build.type')}
    help={t(`build.exchange.types.${type}`)}
    options={EXCHANGE_TYPES.map((value) => ({ value, label: value }))}
    onchange={followType}
    bind:value={type}
  />
  <Checkbox label={t('build.durable')} help={t('build.exchange.durableHelp')} bind:checked={durable} />
  <Checkbox label={t('build.autoDelete')} help={t('build.exchange.autoDeleteHelp')} bind:checked={autoDelete} />
  <Checkbox label={t('build.exchange.internal')} help={t('build.exchange.internalHelp')} bind:checked={internal} />
  <FieldRows label={t('build.argumentsLabel')} known={knownFields('exchange', type)} bind:rows />
  {#if change}<Notice tone="warn">{change.warning}</Notice>{/if}
</Dialog>
