<script lang="ts">
  import { amqpUrl } from '#broker/contract';
  import LogOut from '@lucide/svelte/icons/log-out';
  import Moon from '@lucide/svelte/icons/moon';
  import Sun from '@lucide/svelte/icons/sun';
  import type { Snippet } from 'svelte';
  import { session } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { Button, CopyButton } from '../ui/index.ts';
  import LanguageSwitch from './LanguageSwitch.svelte';

  interface Props {
    vhost: string;
    /** This says why the vhost cannot be entered, if it cannot. */
    lack?: 'missing' | 'forbidden';
    onvhost: (name: string) => void;
    children?: Snippet;
  }

  const { vhost, lack, onvhost, children }: Props = $props();

  const { endpoint, tls, user } = $derived(session.status);
  const ports = $derived([
    endpoint.ports.amqp,
    tls.state === 'ready' && endpoint.ports.amqps !== 0 && `${endpoint.ports.amqps} TLS`,
    endpoint.ports.http,
  ]);
  const isDark = $derived(preferences.activeTheme === 'dark');
</script>

<header class="row">
  <a class="row brand" href="#/"><img src="/icons/icon.svg" alt="" width="24" height="24" />Warren</a>
  <label class="row small muted">
    {t('app.vhost')}
    <select value={vhost} onchange={(event) => onvhost(event.currentTarget.value)}>
      {#each new Set([...session.vhosts, vhost]) as name (name)}<option value={name}>
          {lack && name === vhost ? t(`app.lack.${lack}`, { vhost }) : name}
        </option>{/each}
    </select>
  </label>
  {@render children?.()}
  <span class="grow"></span>
  <span class={['row state', { down: !session.isReachable }]} role="status">
    {t(session.isReachable ? 'app.running' : 'app.reconnecting')}
  </span>
  <span class="mono muted truncate ports">{ports.filter(Boolean).join(' · ')}</span>
  {#if !lack}<CopyButton size="normal" label={t('app.copyUrl')} text={amqpUrl(endpoint, { vhost })} />{/if}
  <span class="row switches">
    <LanguageSwitch />
    <Button
      variant="ghost"
      icon={isDark ? Sun : Moon}
      label={t('app.switchTheme')}
      onclick={() => session.savePreferences({ theme: isDark ? 'light' : 'dark' })}
    />
    <Button
      variant="ghost"
      icon={LogOut}
      label={t('app.logOut', { name: user.name })}
      onclick={() => session.logOut()}
    />
  </span>
</header>

<style>
  header {
    grid-column: 1 / -1;
    gap: 12px;
    height: 46px;
    padding: 0 8px 0 14px;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
    white-space: nowrap;
  }
  .brand {
    flex: none;
    color: var(--text);
    font-size: 15.5px;
    font-weight: 700;
    letter-spacing: -0.01em;
    text-decoration: none;
  }
  label,
  .state,
  .switches {
    flex: none;
  }
  select {
    min-width: 80px;
    max-width: 200px;
    color: var(--text);
    font-size: 13px;
    font-weight: 520;
  }
  .state::before {
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--good);
    content: '';
  }
  .down::before {
    background: var(--bad);
  }
  .ports {
    font-size: 11.5px;
  }
  .switches {
    gap: 0;
  }
  @media (width < 1150px) {
    .ports {
      display: none;
    }
  }
</style>
