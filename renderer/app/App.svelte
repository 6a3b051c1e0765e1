<script lang="ts">
  import { untrack } from 'svelte';
  import { credentials } from '../api/credentials.svelte.ts';
  import { resource, session } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { attempt, EmptyState } from '../ui/index.ts';
  import Overlays from '../ui/Overlays.svelte';
  import PlanQuestion from '../ui/plan/PlanQuestion.svelte';
  import Login from './Login.svelte';
  import Shell from './Shell.svelte';

  const STATUS_EVERY_MS = 2000;

  let isLaunching = $state(true);

  async function acceptLaunch(): Promise<void> {
    await attempt(() => session.acceptLaunch());
    isLaunching = false;
  }

  void acceptLaunch();
  resource(async () => {
    if (credentials.token !== null) await untrack(() => session.refresh());
  }, STATUS_EVERY_MS);

  $effect.pre(() => {
    document.documentElement.lang = preferences.activeLanguage;
    document.documentElement.dataset.theme = preferences.activeTheme;
  });
</script>

<svelte:window onhashchange={acceptLaunch} />

{#if session.isReady}
  <Shell />
  <PlanQuestion />
{:else if credentials.token === null && !isLaunching}
  <Login />
{:else if !session.isReachable}
  <main class="page"><EmptyState title={t('app.reconnecting')} body={t('app.unreachable')} /></main>
{/if}
<Overlays />
