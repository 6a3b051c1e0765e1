<script lang="ts">
  import type { ApiUser } from '#broker/contract';
  import { session, urlOf } from '../../api/index.ts';
  import { formatList, t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import { deleteUser } from '../actions.ts';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import PermissionList from './PermissionList.svelte';
  import UserForm from './UserForm.svelte';

  interface Props {
    name: string;
  }

  const { name }: Props = $props();

  const url = $derived(urlOf('GET /users/:user', { user: name }));
  const preset = $derived({ user: name, vhost: session.vhost });
  let isEditing = $state(false);
</script>

<Detail section="users" {url} title={(user: ApiUser) => user.name}>
  {#snippet actions(user: ApiUser, leaveIf)}
    <Button onclick={() => (isEditing = true)}>{t('ui.edit')}</Button>
    <Button variant="danger" onclick={() => leaveIf(deleteUser(user))}>{t('ui.delete')}</Button>
  {/snippet}
  {#snippet children(user: ApiUser)}
    <Facts
      title={word('details')}
      facts={[
        [word('tags'), formatList(user.tags) || t('ui.none')],
        [word('hasPassword'), yesNo(user.password_hash !== '')],
      ]}
    />
    <PermissionList url={urlOf('GET /users/:user/permissions', { user: name })} {preset} />
    <PermissionList url={urlOf('GET /users/:user/topic-permissions', { user: name })} {preset} isTopic />
    {#if isEditing}<UserForm {user} onclose={() => (isEditing = false)} />{/if}
  {/snippet}
</Detail>
