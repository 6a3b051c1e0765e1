<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import type { ComponentProps } from 'svelte';
  import { api, resource, route, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { EmptyState, Notice } from '../ui/index.ts';
  import Attach from './Attach.svelte';
  import Attached from './Attached.svelte';
  import Takeaway from './Takeaway.svelte';

  const { workbench }: Pick<ComponentProps<typeof Attached>, 'workbench'> = $props();

  const status = resource(async () => (session.isAdministrator ? api('GET /warren/remote') : undefined), 2000);
  const attachment = $derived(status.value?.attachment ?? null);
  const vhost = $derived(route.segments[1]);
</script>

{#if attachment && vhost}
  <Attached {attachment} {vhost} {workbench} onchange={status.refresh} />
{:else if !session.isAdministrator || status.value || status.error}
  <div class="page">
    <header class="stack tight">
      <h1>{t('remote.title')}</h1>
      <p class="muted">{t('remote.about')}</p>
    </header>
    {#if status.error}<Notice tone="bad">{status.error}</Notice>{/if}
    {#if session.isAdministrator}
      <div class="cards halves">
        <Takeaway vhost={session.vhost} />
        <Attach {attachment} onchange={status.refresh} />
      </div>
    {:else}
      <div class="card">
        <EmptyState icon={Lock} title={t('remote.administrators.title')} body={t('remote.administrators.body')} />
      </div>
    {/if}
  </div>
{/if}

<style>
  .halves {
    --narrowest: 380px;
    gap: 16px;
    align-items: start;
    max-width: 1200px;
  }
</style>
