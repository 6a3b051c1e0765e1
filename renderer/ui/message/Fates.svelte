<script lang="ts">
  import type { Fate, MessageRow } from '#broker/contract';
  import { t } from '../../i18n/index.ts';
  import { Badge, type Tone } from '../index.ts';

  interface Props {
    message: MessageRow;
  }

  const { message }: Props = $props();

  const MOST_SHOWN = 4;
  const TONES: Record<Fate, Tone> = {
    waiting: 'neutral',
    held: 'info',
    delayed: 'info',
    acked: 'good',
    consumed: 'good',
    returned: 'warn',
    dropped: 'bad',
    rejected: 'bad',
    expired: 'warn',
    'dead-lettered': 'warn',
    retained: 'warn',
    discarded: 'bad',
  };
  const { copies, fate } = $derived(message);
  /** A message that goes round a retry loop meets the same fate in the same queue again and again. */
  const groups = $derived.by(() => {
    const found: { queue: string; fate: Fate; times: number }[] = [];
    for (const copy of copies) {
      const same = found.find(({ queue, fate }) => queue === copy.queue && fate === copy.fate);
      if (same) same.times++;
      else found.push({ ...copy, times: 1 });
    }
    return found;
  });
  /** Where there is no room for all, how a copy ended matters more than where it passed through. */
  const shown = $derived.by(() => {
    const kept = groups
      .toSorted((a, b) => Number(a.fate === 'dead-lettered') - Number(b.fate === 'dead-lettered'))
      .slice(0, MOST_SHOWN);
    return groups.filter((group) => kept.includes(group));
  });
</script>

<span class="row wrap">
  {#if !shown.some((copy) => copy.fate === fate)}<Badge tone={TONES[fate]}>{t(`messages.fates.${fate}`)}</Badge>{/if}
  {#each shown as copy, index (index)}
    <Badge tone={TONES[copy.fate]} title={copy.queue}>
      {t(`messages.fates.${copy.fate}`)} · <span class="truncate queue">{copy.queue}</span>
      {#if copy.times > 1}×{copy.times}{/if}
    </Badge>
  {/each}
  {#if groups.length > MOST_SHOWN}<span class="small muted">+{groups.length - MOST_SHOWN}</span>{/if}
</span>

<style>
  .row {
    gap: 3px;
  }
  .queue {
    max-width: 130px;
    font-weight: 450;
  }
</style>
