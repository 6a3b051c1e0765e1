<script lang="ts">
  import type { Faults } from '#broker/contract';
  import Zap from '@lucide/svelte/icons/zap';
  import { api, feed, resource, session } from '../api/index.ts';
  import { formatDuration, formatList, t } from '../i18n/index.ts';
  import { Button } from '../ui/index.ts';

  const EVERY_MS = 2000;

  const followed = $derived(feed.state?.vhost);
  const all = resource(() => api('GET /warren/faults'), EVERY_MS);
  // The list is read again at once, so that the faults of a vhost that has just been left stay in view.
  $effect(() => {
    if (followed !== undefined) all.refresh();
  });
  const broken = $derived(
    [
      // The feed is ahead of the list.
      ...(feed.state ? [{ vhost: feed.state.vhost, faults: feed.state.controls.faults }] : []),
      ...(all.value ?? []).filter(({ vhost }) => vhost !== followed),
    ].filter(({ faults }) => Object.values(faults).some(Boolean)),
  );

  function listOf(faults: Faults): string {
    const facts = { count: faults.nackNext, delay: formatDuration(faults.confirmDelayMs) };
    const names = (['memoryAlarm', 'nackNext', 'confirmDelayMs', 'withholdConfirms'] as const).filter(
      (name) => faults[name],
    );
    return formatList(names.map((name) => t(`faults.active.${name}`, facts)));
  }

  async function clear(vhost: string): Promise<void> {
    await api('DELETE /warren/faults/:vhost', { vhost });
    all.refresh();
  }
</script>

<!-- Faults end with Warren, so none is claimed while it is away. -->
{#each session.isReachable ? broken : [] as { vhost, faults } (vhost)}
  <div class="row banner" role="status">
    <Zap size={15} aria-hidden="true" />
    <span class="grow">
      {t(vhost === session.vhost ? 'faults.active.label' : 'faults.active.elsewhere', { vhost, list: listOf(faults) })}
    </span>
    <Button size="small" onclick={() => clear(vhost)}>{t('faults.clear')}</Button>
  </div>
{/each}

<style>
  .banner {
    padding: 4px 16px;
    border-bottom: 1px solid var(--border);
    background: var(--bad-soft);
    color: var(--bad);
    font-weight: 550;
  }
</style>
