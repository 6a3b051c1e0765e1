<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { untrack } from 'svelte';
  import { feed, navigate, reasonOf, route, session, urlOf } from '../api/index.ts';
  import { credentials } from '../api/credentials.svelte.ts';
  import FaultBanner from '../faults/FaultBanner.svelte';
  import { t } from '../i18n/index.ts';
  import PauseStatus from '../live/PauseStatus.svelte';
  import { fromConsole } from '../manage/console-addresses.ts';
  import Leftovers from '../remote/Leftovers.svelte';
  import { Button, EmptyState, Notice, toast } from '../ui/index.ts';
  import { PAGES } from './pages.ts';
  import Palette from './Palette.svelte';
  import Rail from './Rail.svelte';
  import TopBar from './TopBar.svelte';

  const pageId = $derived(fromConsole(route.segments) ? 'manage' : route.segments[0]);
  const page = $derived(PAGES.find(({ id }) => id === pageId) ?? PAGES[0]);
  const loading = $derived(page?.load());

  $effect.pre(() => {
    const named = route.segments[1];
    if (page?.perVhost && named) session.vhost = named;
  });

  const vhost = $derived(session.vhost);
  const controls = $derived(feed.state?.controls);
  let isFinding = $state(false);

  $effect(() => feed.open(urlOf('WS /warren/feed/:vhost', { vhost }), credentials.token ?? ''));

  /** The list of vhosts may be a moment behind one that is new, so the feed has to agree. */
  const lack = $derived(
    (feed.status === 'missing' || feed.status === 'forbidden') && !session.vhosts.includes(vhost)
      ? feed.status
      : undefined,
  );

  // A page that is about one vhost says itself that it is gone, and waits for it to come back.
  $effect(() => {
    const next = session.usualVhost;
    if (!lack || page?.perVhost || vhost !== session.chosenVhost || !session.vhosts.includes(next)) return;
    untrack(() => toast(t(`app.moved.${lack}`, { vhost, next }), { tone: 'warn' }));
    session.vhost = next;
  });

  function openPalette(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'k') return;
    event.preventDefault();
    isFinding = true;
  }

  let recover: (() => void) | undefined;

  function noteCrash(error: unknown, reset: () => void): void {
    reportError(error);
    recover = reset;
  }

  /** Another address on the same page gets a fresh try. */
  function leaveCrash(): void {
    recover?.();
    recover = undefined;
  }

  function chooseVhost(name: string): void {
    session.vhost = name;
    if (page?.perVhost) navigate([page.id, name]);
    else if (page?.id === 'learn') navigate(['live', name]);
    else if (page?.id === 'manage') navigate(route.segments.slice(0, 2));
  }
</script>

<svelte:window onkeydown={openPalette} onhashchange={leaveCrash} />
<svelte:head><title>{page ? `${t(`app.pages.${page.id}`)} · ` : ''}Warren</title></svelte:head>

{#snippet crashed(error: unknown)}
  <EmptyState title={t('app.crashed')} body={reasonOf(error)}>
    <Button onclick={() => location.reload()}>{t('ui.retry')}</Button>
  </EmptyState>
{/snippet}

<div class="shell">
  <TopBar {vhost} {lack} onvhost={chooseVhost}>
    <Button
      variant="ghost"
      icon={Search}
      label="{t('app.palette.open')} (Ctrl/⌘ K)"
      onclick={() => (isFinding = true)}
    />
    {#if controls?.paused}<PauseStatus {vhost} />{/if}
  </TopBar>
  <Rail current={page} />
  <main>
    <div class="banners">
      <Leftovers />
      <FaultBanner />
      {#if !session.isReachable}<Notice tone="bad">{t('app.unreachable')}</Notice>{/if}
      {#each session.status.alarms as alarm (alarm)}<Notice tone="warn">{t(`app.alarm.${alarm}`)}</Notice>{/each}
      {#each session.status.warnings as warning, index (index)}<Notice tone="warn">{warning}</Notice>{/each}
    </div>
    <div class="content">
      {#await loading then loaded}
        <svelte:boundary failed={crashed} onerror={noteCrash}>
          {#if loaded}<loaded.default />{/if}
        </svelte:boundary>
      {:catch error}
        {@render crashed(error)}
      {/await}
    </div>
  </main>
</div>

{#if isFinding}<Palette onclose={() => (isFinding = false)} />{/if}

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
