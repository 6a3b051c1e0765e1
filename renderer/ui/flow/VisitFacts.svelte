<script lang="ts">
  import { badEndOf } from '#broker/contract';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { formatDuration, t } from '../../i18n/index.ts';
  import { Badge } from '../index.ts';
  import { isBadEnd, type WaterfallRow } from './waterfall.ts';

  interface Props {
    row: WaterfallRow;
    /** Without acks, a delivery is all that is known. */
    seesAcks: boolean;
  }

  const { row, seesAcks }: Props = $props();

  const { visit, message } = $derived(row);
  const isBad = $derived(isBadEnd(row));
  const outcome = $derived(visit?.outcome ?? message.fate);
  const label = $derived.by(() => {
    if (outcome === 'requeued' || outcome === 'moved' || outcome === 'released') return t(`flow.outcomes.${outcome}`);
    if (outcome === 'consumed' && !seesAcks) return t('flow.delivered');
    if (isBad && badEndOf(message) === 'failed') return t('flow.setAside');
    return t(`messages.fates.${isBad && outcome === 'waiting' ? 'dead-lettered' : outcome}`);
  });
  const tone = $derived.by(() => {
    if (isBad) return 'bad';
    if (outcome === 'acked' || outcome === 'consumed') return 'good';
    return outcome === 'rejected' || outcome === 'requeued' ? 'warn' : 'neutral';
  });
  const times = $derived(
    (['waited', 'worked'] as const).flatMap((kind) => {
      const ms = visit?.[`${kind}Ms`] ?? null;
      return ms === null ? [] : t(`flow.${kind}`, { time: formatDuration(ms) });
    }),
  );
</script>

<span class="small muted numeric times">{times.join(' · ')}</span>
{#if visit?.retries}<Badge tone="warn">{t('flow.retries', { count: visit.retries })}</Badge>{/if}
<Badge {tone}>
  {#if isBad}<TriangleAlert size={12} aria-hidden="true" />{/if}{label}
</Badge>

<style>
  .times {
    white-space: nowrap;
  }
</style>
