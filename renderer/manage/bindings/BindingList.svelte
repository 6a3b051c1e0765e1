<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { ApiBinding } from '#broker/contract';
  import type { Snippet } from 'svelte';
  import type { Url } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Badge, Button, type Column } from '../../ui/index.ts';
  import BindingDialog from '../../ui/topology/BindingDialog.svelte';
  import { bindingSpecOf, type BindingSpec } from '../../ui/topology/specs.ts';
  import { deleteBinding } from '../actions.ts';
  import { argumentsLine } from '../arguments-text.ts';
  import { actionsColumn, textColumn, vhostColumn, word } from '../columns.ts';
  import { bindingHref, bindingLabel, objectHref, objectLabel } from '../links.ts';
  import { changed } from '../live-data.svelte.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';

  interface Props {
    label: string;
    url: Url<ApiBinding[]>;
    /** On a detail page, a new binding starts with this end. */
    preset?: Partial<BindingSpec> & { vhost: string };
    actions?: Snippet;
  }

  const { label, url, preset, actions }: Props = $props();

  let isAdding = $state(false);
  let editing = $state.raw<ApiBinding>();
  const columns: Column<ApiBinding>[] = $derived([
    textColumn('source', 'from', (binding: ApiBinding) => objectLabel(binding.source), {
      href: (binding) => objectHref('exchange', binding.vhost, binding.source),
    }),
    textColumn('routing_key', 'routingKey', (binding: ApiBinding) => binding.routing_key, { mono: true }),
    textColumn('destination', 'to', (binding: ApiBinding) => binding.destination, { cell: destination }),
    ...(preset ? [] : [vhostColumn<ApiBinding>()]),
    { id: 'arguments', label: word('arguments'), cell: args, mono: true },
    actionsColumn(rowActions),
  ]);
</script>

{#snippet destination(binding: ApiBinding)}
  <a href={objectHref(binding.destination_type, binding.vhost, binding.destination)}>{binding.destination}</a>
  {#if binding.destination_type === 'exchange'}<Badge tone="accent">{word('exchange')}</Badge>{/if}
{/snippet}
{#snippet args(binding: ApiBinding)}{argumentsLine(binding.arguments)}{/snippet}
{#snippet rowActions(binding: ApiBinding)}
  {const isOwn = $derived(binding.source !== '')}
  <RowActions
    name={bindingLabel(binding)}
    href={bindingHref(binding)}
    onedit={isOwn ? () => (editing = binding) : undefined}
    ondelete={isOwn ? () => deleteBinding(binding) : undefined}
  />
{/snippet}
{#snippet add()}<Button size="small" icon={Plus} onclick={() => (isAdding = true)}>
    {t('manage.add.bindings')}
  </Button>{/snippet}

<ServerTable
  {label}
  {url}
  {columns}
  embedded={preset !== undefined}
  actions={actions ?? add}
  hint={t('manage.bindings.hint')}
  href={bindingHref}
  key={(binding: ApiBinding) => [bindingHref(binding)]}
/>
{#if editing}<BindingDialog
    vhost={editing.vhost}
    old={bindingSpecOf(editing)}
    ondone={changed}
    onclose={() => (editing = undefined)}
  />{/if}
{#if isAdding && preset}<BindingDialog
    vhost={preset.vhost}
    initial={preset}
    ondone={changed}
    onclose={() => (isAdding = false)}
  />{/if}
