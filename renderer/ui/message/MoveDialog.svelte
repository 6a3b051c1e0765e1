<script lang="ts">
  import type { QueueView, VhostState } from '#broker/contract';
  import { api } from '../../api/index.ts';
  import { formatNumber, t } from '../../i18n/index.ts';
  import { Dialog, NameField, NumberField, toast } from '../index.ts';

  interface Props {
    vhostState: VhostState;
    queue: QueueView;
    onclose: () => void;
  }

  const { vhostState, queue, onclose }: Props = $props();

  let to = $state('');
  let count = $state<number | null>(null);

  async function move(): Promise<void> {
    const { moved, stayed } = await api('POST /warren/queues/:vhost/:queue/move', {
      vhost: vhostState.vhost,
      queue: queue.name,
      body: { to, count: count ?? undefined },
    });
    if (stayed !== undefined) {
      throw new Error(t('messages.move.full', { to, from: queue.name, moved: formatNumber(moved), count: stayed }));
    }
    toast(t('messages.move.done', { count: moved, to }), { tone: moved > 0 ? 'good' : 'neutral' });
  }
</script>

<Dialog
  title={t('messages.move.title', { name: queue.name })}
  description={t('messages.move.help')}
  submitLabel={t('messages.move.submit')}
  onsubmit={move}
  {onclose}
>
  <NameField
    label={t('messages.move.to')}
    required
    names={[...vhostState.queues.keys()].filter((name) => name !== queue.name)}
    bind:value={to}
  />
  <NumberField
    label={t('messages.move.count')}
    min={1}
    placeholder={t('messages.move.all', { ready: formatNumber(queue.counts.ready) })}
    bind:value={count}
  />
</Dialog>
