<script lang="ts">
  import type { Fate, MessageRow } from '#broker/contract';
  import { t } from '../i18n/index.ts';
  import { Badge, type Tone } from '../ui/index.ts';

  /** Where each copy of a message has ended up. */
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
    discarded: 'bad',
  };
  const { copies, fate } = $derived(message);
  const shown = $derived(copies.slice(0, MOST_SHOWN));
</script>

<span class="row wrap">
  {#if !shown.some((copy) => copy.fate === fate)}<Badge tone={TONES[fate]}>{t(`messages.fates.${fate}`)}</Badge>{/if}
  {#each shown as copy, index (index)}
    <Badge tone={TONES[copy.fate]} title={copy.queue}>
      {t(`messages.fates.${copy.fate}`)} · <span class="truncate queue">{copy.queue}</span>
    </Badge>
  {/each}
  {#if copies.length > MOST_SHOWN}<span class="small muted">+{copies.length - MOST_SHOWN}</span>{/if}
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
