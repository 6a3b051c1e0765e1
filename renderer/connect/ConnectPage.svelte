<script lang="ts">
  import { api, href, resource, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Notice, Rich } from '../ui/index.ts';
  import Addresses from './Addresses.svelte';
  import Arrivals from './Arrivals.svelte';
  import Outside from './Outside.svelte';
  import Snippets from './Snippets.svelte';

  const EVERY_MS = 2000;

  const asked = resource(() => api('GET /warren/reach', { query: { vhost: session.vhost } }), EVERY_MS);
  const plugins = resource(() => api('GET /warren/plugins'), EVERY_MS);
  const reach = $derived(asked.value?.vhost === session.vhost ? asked.value : undefined);
</script>

<div class="page">
  <header class="stack tight">
    <h1>{t('connect.title')}</h1>
    <p class="muted">{t('connect.lead')}</p>
  </header>
  {#if reach && reach.rights !== 'all'}
    <Notice tone={reach.rights === 'none' ? 'warn' : 'info'}>
      <Rich
        key={`connect.rights.${reach.rights}`}
        values={{ user: session.status.endpoint.username, vhost: reach.vhost }}
      />
      {#if session.isAdministrator}<a href={href(['manage', 'users'])}>{t('connect.setPermissions')}</a>{/if}
    </Notice>
  {/if}
  <div class="halves">
    <div class="stack">
      {#key session.vhost}<Arrivals />{/key}
      {#if reach && reach.outsideHosts.length > 0}<Outside {reach} />{/if}
      <Addresses {reach} plugins={plugins.value ?? []} />
    </div>
    <Snippets plugins={plugins.value ?? []} onswitch={plugins.refresh} />
  </div>
</div>

<style>
  .halves {
    display: grid;
    grid-template-columns: minmax(0, 430px) minmax(0, 960px);
    gap: 16px;
    align-items: start;
  }
  @media (width < 1100px) {
    .halves {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
