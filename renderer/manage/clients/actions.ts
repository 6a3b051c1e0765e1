import type { ApiConnection } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { destroy } from '../live-data.svelte.ts';

export function closeConnection(connection: Pick<ApiConnection, 'vhost' | 'name' | 'client_name'>): Promise<boolean> {
  return destroy(
    connection.vhost,
    { do: 'close-connection', name: connection.name },
    {
      title: t('manage.connections.closeTitle', { name: connection.client_name }),
      body: t('manage.connections.closeBody'),
      action: t('manage.connections.close'),
    },
  );
}
