<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { Snippet } from 'svelte';
  import type { Url } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Button, type Column } from '../../ui/index.ts';
  import { revoke } from '../actions.ts';
  import { actionsColumn, textColumn, vhostColumn } from '../columns.ts';
  import { grantHref, grantLabel, manageHref } from '../links.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';
  import type { Grant } from './grant.ts';
  import PermissionForm from './PermissionForm.svelte';

  interface Props {
    url: Url<Grant[]>;
    isTopic?: boolean;
    /** On a detail page, a new permission starts with these. */
    preset?: { vhost: string; user?: string };
    actions?: Snippet;
  }

  const { url, isTopic = false, preset, actions }: Props = $props();

  let editing = $state.raw<Grant>();
  let isAdding = $state(false);
  const kind = $derived(isTopic ? 'topic' : 'vhost');
  const pattern = (text = ''): string => text || t('manage.permissions.nothing');
  const columns: Column<Grant>[] = $derived([
    textColumn('user', 'user', (grant: Grant) => grant.user, { cell: user }),
    vhostColumn(),
    isTopic
      ? textColumn('exchange', 'exchange', (grant: Grant) => grant.exchange ?? '')
      : textColumn('configure', 'configure', (grant: Grant) => pattern(grant.configure), { mono: true }),
    textColumn('write', 'write', (grant: Grant) => pattern(grant.write), { mono: true }),
    textColumn('read', 'read', (grant: Grant) => pattern(grant.read), { mono: true }),
    actionsColumn(rowActions),
  ]);
</script>

{#snippet user(grant: Grant)}<a href={manageHref('users', grant.user)}>{grant.user}</a>{/snippet}
{#snippet rowActions(grant: Grant)}
  <RowActions
    name={grantLabel(grant)}
    href={grantHref(grant)}
    onedit={() => (editing = grant)}
    ondelete={() => revoke(grant)}
  />
{/snippet}
{#snippet add()}<Button size="small" icon={Plus} onclick={() => (isAdding = true)}>
    {t(isTopic ? 'manage.add.topicPermissions' : 'manage.add.permissions')}
  </Button>{/snippet}

<ServerTable
  label={t(`manage.permissions.${kind}.title`)}
  {url}
  {columns}
  embedded={preset !== undefined}
  actions={actions ?? add}
  href={grantHref}
  key={(grant: Grant) => [grant.vhost, grant.user, grant.exchange ?? '']}
  hint={t(`manage.permissions.${kind}.hint`)}
/>
{#if editing}<PermissionForm preset={editing} isNew={false} {isTopic} onclose={() => (editing = undefined)} />{/if}
{#if isAdding && preset}<PermissionForm {preset} isNew {isTopic} onclose={() => (isAdding = false)} />{/if}
