<script lang="ts">
  import { EXCHANGE_TYPES } from '#broker/contract';
  import { untrack } from 'svelte';
  import { t } from '../../i18n/index.ts';
  import { Checkbox, FieldRows, Select, toRows, toTable } from '../index.ts';
  import DeclarationDialog, { type DeclarationProps } from './DeclarationDialog.svelte';
  import { knownFields } from './known-arguments.ts';
  import type { ExchangeSpec } from './specs.ts';

  const frame: DeclarationProps<ExchangeSpec> = $props();

  const initial = untrack(() => frame.old);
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

  function specOf(name: string): ExchangeSpec {
    return { name, type, durable, autoDelete, internal, arguments: toTable(rows) };
  }
</script>

<DeclarationDialog kind="exchange" {specOf} {...frame}>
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
</DeclarationDialog>
