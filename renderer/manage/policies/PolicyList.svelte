<script lang="ts">
  import { type ApiPolicy, hasRole } from '#broker/contract';
  import type { Snippet } from 'svelte';
  import { session, type Url } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import type { Column } from '../../ui/index.ts';
  import { deletePolicy } from '../actions.ts';
  import { argumentsLine } from '../arguments-text.ts';
  import { actionsColumn, numberColumn, textColumn, vhostColumn, word } from '../columns.ts';
  import { manageHref } from '../links.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';
  import PolicyForm from './PolicyForm.svelte';

  interface Props {
    url: Url<ApiPolicy[]>;
    operatorUrl: Url<ApiPolicy[]>;
    actions?: Snippet;
  }

  const { url, operatorUrl, actions }: Props = $props();

  let editing = $state.raw<ApiPolicy>();
  const isPolicymaker = $derived(hasRole(session.status.user, 'policymaker'));
  const href = $derived(
    isPolicymaker ? ({ vhost, name }: ApiPolicy) => manageHref('policies', vhost, name) : undefined,
  );

  const settingColumns: Column<ApiPolicy>[] = $derived([
    vhostColumn(),
    textColumn('pattern', 'pattern', (policy: ApiPolicy) => policy.pattern, { mono: true }),
    textColumn('apply-to', 'applyTo', (policy: ApiPolicy) => t(`manage.policies.target.${policy['apply-to']}`)),
    { id: 'definition', label: word('definition'), cell: definition, mono: true },
    numberColumn('priority', 'priority', (policy: ApiPolicy) => policy.priority),
  ]);
  const columns: Column<ApiPolicy>[] = $derived([
    textColumn('name', 'name', (policy: ApiPolicy) => policy.name, { href }),
    ...settingColumns,
    ...(isPolicymaker ? [actionsColumn(rowActions)] : []),
  ]);
  const operatorColumns: Column<ApiPolicy>[] = $derived([
    textColumn('name', 'name', (policy: ApiPolicy) => policy.name),
    ...settingColumns,
    ...(session.isAdministrator ? [actionsColumn(operatorActions)] : []),
  ]);
</script>

{#snippet definition(policy: ApiPolicy)}{argumentsLine(policy.definition)}{/snippet}
{#snippet rowActions(policy: ApiPolicy)}<RowActions
    name={policy.name}
    onedit={() => (editing = policy)}
    ondelete={() => deletePolicy(policy)}
  />{/snippet}
{#snippet operatorActions(policy: ApiPolicy)}<RowActions
    name={policy.name}
    ondelete={() => deletePolicy(policy, 'operator-policy')}
  />{/snippet}

<ServerTable
  label={t('manage.section.policies')}
  {url}
  {columns}
  {actions}
  {href}
  key={(policy: ApiPolicy) => [policy.vhost, policy.name]}
  hint={t('manage.policies.hint')}
/>
<ServerTable
  label={t('manage.operatorPolicies.title')}
  url={operatorUrl}
  columns={operatorColumns}
  embedded
  key={(policy: ApiPolicy) => [policy.vhost, policy.name]}
  hint={t('manage.operatorPolicies.hint')}
/>
{#if editing}<PolicyForm vhost={editing.vhost} policy={editing} onclose={() => (editing = undefined)} />{/if}
