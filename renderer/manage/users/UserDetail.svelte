<script lang="ts">
  import { apiPath, type ApiUser } from '#broker/contract';
  import { formatList, t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import { deleteUser } from './actions.ts';
  import PermissionList from './PermissionList.svelte';
  import UserForm from './UserForm.svelte';

  interface Props {
    name: string;
    /** Who is logged in. */
    self: string;
    /** The vhost that a new permission starts with. */
    vhost: string;
  }

  const { name, self, vhost }: Props = $props();

  const path = $derived(apiPath('users', name));
  let isEditing = $state(false);
</script>

<Detail section="users" {path} title={(user: ApiUser) => user.name}>
  {#snippet actions(user: ApiUser, leaveIf)}
    <Button onclick={() => (isEditing = true)}>{t('ui.edit')}</Button>
    <Button variant="danger" onclick={() => leaveIf(deleteUser(user, self))}>{t('ui.delete')}</Button>
  {/snippet}
  {#snippet children(user: ApiUser)}
    <Facts
      title={word('details')}
      facts={[
        [word('tags'), formatList(user.tags) || t('ui.none')],
        [word('hasPassword'), yesNo(user.password_hash !== '')],
      ]}
    />
    <PermissionList path="{path}/permissions" preset={{ user: name, vhost }} />
    <PermissionList path="{path}/topic-permissions" preset={{ user: name, vhost }} isTopic />
    {#if isEditing}<UserForm {user} onclose={() => (isEditing = false)} />{/if}
  {/snippet}
</Detail>
