import { apiPath, type ApiQueue } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { remove } from '../live-data.svelte.ts';

export function purgeQueue({ vhost, name, messages_ready: count }: ApiQueue): Promise<boolean> {
  return remove(apiPath('queues', vhost, name, 'contents'), {
    title: t('manage.queues.purgeTitle', { name }),
    body: t('manage.queues.purgeBody', { count }),
    action: t('manage.queues.purge'),
  });
}

export function deleteQueue({ vhost, name, messages, consumers }: ApiQueue): Promise<boolean> {
  return remove(apiPath('queues', vhost, name), {
    title: t('manage.queues.deleteTitle', { name }),
    body: t('manage.queues.deleteBody', { messages, consumers }),
    action: t('ui.delete'),
  });
}
