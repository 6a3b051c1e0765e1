<script lang="ts">
  import { t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import { revoke } from '../actions.ts';
  import { word } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import { grantLabel, manageHref, objectHref } from '../links.ts';
  import AllowedTable from './AllowedTable.svelte';
  import { grantUrl, type Grant } from './grant.ts';
  import PermissionForm from './PermissionForm.svelte';

  interface Props {
    vhost: string;
    user: string;
    /** With an exchange, it is a topic permission. */
    exchange?: string;
  }

  const { vhost, user, exchange }: Props = $props();

  const isTopic = $derived(exchange !== undefined);
  let isEditing = $state(false);

  function rightsOf({ configure = '', write, read }: Grant): { right: string; pattern: string; help: string }[] {
    const kind = isTopic ? 'topic' : 'vhost';
    const rights = [
      { right: word('write'), pattern: write, help: t(`manage.permissions.${kind}.write`) },
      { right: word('read'), pattern: read, help: t(`manage.permissions.${kind}.read`) },
    ];
    if (isTopic) return rights;
    return [{ right: word('configure'), pattern: configure, help: t('manage.permissions.vhost.configure') }, ...rights];
  }
</script>

<Detail
  section="permissions"
  url={grantUrl({ vhost, user, exchange })}
  pick={(answer) => [answer].flat()[0]}
  title={grantLabel}
>
  {#snippet actions(grant: Grant, leaveIf)}
    <Button onclick={() => (isEditing = true)}>{t('ui.edit')}</Button>
    <Button variant="danger" onclick={() => leaveIf(revoke(grant))}>{t('ui.delete')}</Button>
  {/snippet}
  {#snippet children(grant: Grant)}
    <div class="cards" style:--narrowest="200px">
      <Facts
        title={word('details')}
        facts={[
          [word('user'), user, manageHref('users', user)],
          [word('vhost'), vhost, manageHref('vhosts', vhost)],
          [word('exchange'), exchange, objectHref('exchange', vhost, exchange ?? '')],
        ]}
      />
      {#each rightsOf(grant) as { right, pattern, help } (right)}
        <section class="card stack tight" aria-label={right}>
          <h2 class="eyebrow">{right}</h2>
          <p>
            {#if pattern}<code>{pattern}</code>{:else}{t('manage.permissions.nothing')}{/if}
          </p>
          <p class="small muted">{help}</p>
        </section>
      {/each}
    </div>
    {#if !isTopic}<AllowedTable {vhost} {user} />{/if}
    {#if isEditing}<PermissionForm preset={grant} isNew={false} {isTopic} onclose={() => (isEditing = false)} />{/if}
  {/snippet}
</Detail>
