import { apiPath, type ApiConnection } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { remove } from '../live-data.svelte.ts';

export function closeConnection(connection: Pick<ApiConnection, 'name' | 'client_name'>): Promise<boolean> {
  return remove(apiPath('connections', connection.name), {
    title: t('manage.connections.closeTitle', { name: connection.client_name }),
    body: t('manage.connections.closeBody'),
    action: t('manage.connections.close'),
  });
}
