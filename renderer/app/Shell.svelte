<script lang="ts">
  import { navigate, reasonOf, route, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, EmptyState, Notice } from '../ui/index.ts';
  import { PAGES } from './pages.ts';
  import Rail from './Rail.svelte';
  import TopBar from './TopBar.svelte';

  const page = $derived(PAGES.find(({ id }) => id === route.segments[0]) ?? PAGES[0]);
  const loading = $derived(page?.load());

  $effect.pre(() => {
    const named = route.segments[1];
    if (page?.perVhost && named) session.vhost = named;
  });

  function chooseVhost(name: string): void {
    session.vhost = name;
    if (page?.perVhost) navigate([page.id, name]);
    else if (page?.id === 'learn') navigate(['live', name]);
  }
</script>

<svelte:head><title>{page ? `${t(`app.pages.${page.id}`)} · ` : ''}Warren</title></svelte:head>

{#snippet crashed(error: unknown)}
  <EmptyState title={t('app.crashed')} body={reasonOf(error)}>
    <Button onclick={() => location.reload()}>{t('ui.retry')}</Button>
  </EmptyState>
{/snippet}

<div class="shell">
  <TopBar vhost={session.vhost} onvhost={chooseVhost} />
  <Rail current={page} />
  <main>
    <div class="banners">
      {#if !session.isReachable}<Notice tone="bad">{t('app.unreachable')}</Notice>{/if}
      {#each session.status.alarms as alarm (alarm)}<Notice tone="warn">{t(`app.alarm.${alarm}`)}</Notice>{/each}
      {#each session.status.warnings as warning, index (index)}<Notice tone="warn">{warning}</Notice>{/each}
    </div>
    <div class="content">
      {#await loading then loaded}
        <svelte:boundary failed={crashed} onerror={(error) => reportError(error)}>
          {#if loaded}<loaded.default />{/if}
        </svelte:boundary>
      {:catch error}
        {@render crashed(error)}
      {/await}
    </div>
  </main>
</div>

<style>
  .shell {
    display: grid;
    grid-template: auto minmax(0, 1fr) / 66px minmax(0, 1fr);
    height: 100%;
    overflow: hidden;
  }
  main {
    display: flex;
    flex-direction: column;
  }
  .banners {
    --radius: 0;
    flex: none;
    max-height: 30%;
    overflow: auto;
  }
  .content {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
</style>
