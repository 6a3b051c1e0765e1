<script lang="ts">
  import type { ApiUser } from '#broker/contract';
  import type { Snippet } from 'svelte';
  import { urlOf } from '../../api/index.ts';
  import { formatList, t } from '../../i18n/index.ts';
  import type { Column } from '../../ui/index.ts';
  import { deleteUser } from '../actions.ts';
  import { actionsColumn, textColumn, word, yesNo } from '../columns.ts';
  import { manageHref } from '../links.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';
  import UserForm from './UserForm.svelte';

  interface Props {
    actions?: Snippet;
  }

  const { actions }: Props = $props();

  let editing = $state.raw<ApiUser>();
  const href = (user: ApiUser): string => manageHref('users', user.name);
  const columns: Column<ApiUser>[] = $derived([
    textColumn('name', 'name', (user: ApiUser) => user.name, { href }),
    textColumn('tags', 'tags', (user: ApiUser) => formatList(user.tags)),
    { id: 'password', label: word('hasPassword'), cell: hasPassword },
    actionsColumn(rowActions),
  ]);
</script>

{#snippet hasPassword(user: ApiUser)}{yesNo(user.password_hash !== '')}{/snippet}
{#snippet rowActions(user: ApiUser)}<RowActions
    name={user.name}
    onedit={() => (editing = user)}
    ondelete={() => deleteUser(user)}
  />{/snippet}

<ServerTable
  label={t('manage.section.users')}
  url={urlOf('GET /users')}
  {columns}
  {actions}
  {href}
  key={(user: ApiUser) => [user.name]}
  hint={t('manage.users.hint')}
/>
{#if editing}<UserForm user={editing} onclose={() => (editing = undefined)} />{/if}
