<script lang="ts">
  import type { AccessRequest, HostSettings } from '#broker/contract';
  import Globe from '@lucide/svelte/icons/globe';
  import Lock from '@lucide/svelte/icons/lock';
  import { api, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, confirm, Dialog, Notice, Rich, TextField } from '../ui/index.ts';

  interface Props {
    settings: HostSettings;
  }

  const { settings }: Props = $props();

  const Icon = $derived(settings.open ? Globe : Lock);
  const { tls } = $derived(session.status);
  const isCertified = $derived(tls.state === 'ready' && !tls.ownCertificate);
  let draft = $state<{ username: string; password: string; names: string }>();

  async function change(request: AccessRequest): Promise<void> {
    await api('PUT /warren/settings/access', { body: request });
    await session.refresh();
  }

  function ask(): void {
    draft = { username: '', password: '', names: settings.names.join('\n') };
  }

  async function openUp(): Promise<void> {
    if (draft) await change({ open: true, ...draft, names: draft.names.split(/[\s,，]+/).filter(Boolean) });
  }

  async function close(): Promise<void> {
    const isConfirmed = await confirm({
      title: t('settings.access.closeQuestion'),
      body: t('settings.access.closeLoses'),
      action: t('settings.access.close'),
    });
    if (isConfirmed) await change({ open: false });
  }
</script>

<div class="row">
  <Icon size={16} class={settings.open ? 'warn' : 'good'} aria-hidden="true" />
  <strong class="grow">{t(settings.open ? 'settings.access.open' : 'settings.access.closed')}</strong>
  {#if settings.fixed.includes('access')}
    <span class="small muted"><Rich key="settings.access.fixed" /></span>
  {:else if settings.open}
    <Button onclick={close}>{t('settings.access.close')}</Button>
  {:else}
    <Button onclick={ask}>{t('settings.access.openUp')}</Button>
  {/if}
</div>
{#if settings.open}
  <p class="row wrap small muted">
    {t('settings.access.reachedAs')}
    {#each new Set(settings.names) as name (name)}<code>{name}</code>{/each}
  </p>
{/if}

{#if draft}
  <Dialog
    title={t('settings.access.dialog')}
    width={520}
    submitLabel={t('settings.access.submit')}
    onsubmit={openUp}
    onclose={() => (draft = undefined)}
  >
    <Notice tone="warn">{t('settings.access.warning')}</Notice>
    <TextField
      label={t('settings.access.username')}
      help={t('settings.access.usernameHelp')}
      required
      bind:value={draft.username}
    />
    <TextField
      label={t('settings.access.password')}
      help={t('settings.access.passwordHelp')}
      type="password"
      autocomplete="new-password"
      minlength={8}
      required
      bind:value={draft.password}
    />
    <TextField
      label={t('settings.access.names')}
      help={t(isCertified ? 'settings.access.namesHelp' : 'settings.access.namesHelpPlain')}
      rows={4}
      mono
      bind:value={draft.names}
    />
  </Dialog>
{/if}
