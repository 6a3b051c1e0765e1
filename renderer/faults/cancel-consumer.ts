import type { ConsumerView, VhostState } from '#broker/contract';
import { api, path } from '../api/index.ts';
import { t } from '../i18n/index.ts';

/** Says what cancelling a consumer would destroy, if anything: the last one takes an auto-delete queue with it. */
export function lossOfCancelling(state: VhostState, { id, queue }: ConsumerView): string | undefined {
  const view = state.queues.get(queue);
  const hasOthers = [...state.consumers.values()].some(
    (other) => other.queue === queue && other.id !== id && !other.polling,
  );
  if (!view?.autoDelete || hasOthers) return undefined;
  return t('faults.cancelBody', { queue, count: view.counts.ready + view.counts.unacked });
}

export async function cancelConsumer(vhost: string, { id }: ConsumerView): Promise<void> {
  await api.post(path`/api/warren/faults/${vhost}/cancel`, { consumer: id });
}
