import type { ApiQueue } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { destroy } from '../live-data.svelte.ts';

export function purgeQueue({ vhost, name }: ApiQueue): Promise<boolean> {
  return destroy(
    vhost,
    { do: 'purge', name },
    {
      title: t('manage.queues.purgeTitle', { name }),
      body: t('build.purge.body'),
      action: t('manage.queues.purge'),
    },
  );
}

export function deleteQueue({ vhost, name }: ApiQueue): Promise<boolean> {
  return destroy(
    vhost,
    { do: 'delete', kind: 'queue', name },
    {
      title: t('manage.queues.deleteTitle', { name }),
      action: t('ui.delete'),
    },
  );
}
