<script lang="ts">
  import type { Faults } from '#broker/contract';
  import Zap from '@lucide/svelte/icons/zap';
  import { api, path } from '../api/index.ts';
  import { formatDuration, formatList, t } from '../i18n/index.ts';
  import { Button } from '../ui/index.ts';

  /** Shows nothing unless a fault is on. */
  interface Props {
    vhost: string;
    faults: Faults;
  }

  const { vhost, faults }: Props = $props();

  const active = $derived(
    (['memoryAlarm', 'nackNext', 'confirmDelayMs', 'withholdConfirms'] as const)
      .filter((name) => faults[name])
      .map((name) =>
        t(`faults.active.${name}`, { count: faults.nackNext, delay: formatDuration(faults.confirmDelayMs) }),
      ),
  );
</script>

{#if active.length > 0}
  <div class="row banner" role="status">
    <Zap size={15} aria-hidden="true" />
    <span class="grow">{t('faults.active.label', { list: formatList(active) })}</span>
    <Button size="small" onclick={() => api.delete(path`/api/warren/faults/${vhost}`)}>{t('faults.clear')}</Button>
  </div>
{/if}

<style>
  .banner {
    padding: 4px 16px;
    border-bottom: 1px solid var(--border);
    background: var(--bad-soft);
    color: var(--bad);
    font-weight: 550;
  }
</style>
