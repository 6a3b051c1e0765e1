import type { ApiExchange } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { destroy } from '../live-data.svelte.ts';

export function deleteExchange({ vhost, name }: ApiExchange): Promise<boolean> {
  return destroy(
    vhost,
    { do: 'delete', kind: 'exchange', name },
    {
      title: t('manage.exchanges.deleteTitle', { name }),
      body: t('manage.exchanges.deleteBody'),
      action: t('ui.delete'),
    },
  );
}
