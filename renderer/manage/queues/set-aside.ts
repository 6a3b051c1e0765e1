import type { ApiQueue } from '#broker/contract';
import { t } from '../../i18n/index.ts';

/** Counts what a quorum queue holds that is neither ready nor unacked. A kind of which it has none is left out. */
export function setAside(queue: ApiQueue): [label: string, count: number][] {
  const figures: [string, number][] = [
    [t('inspector.figures.retained'), queue.messages_dlx ?? 0],
    [t('inspector.figures.delayed'), queue.messages_delayed ?? 0],
  ];
  return figures.filter(([, count]) => count > 0);
}
