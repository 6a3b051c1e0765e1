import { apiPath, type ApiBinding, type ApiExchange, type Page } from '#broker/contract';
import { api } from '../../api/http.ts';
import { t } from '../../i18n/index.ts';
import { remove } from '../live-data.svelte.ts';

export function isBuiltIn({ name }: ApiExchange): boolean {
  return name === '' || name.startsWith('amq.');
}

export async function deleteExchange({ vhost, name, type }: ApiExchange): Promise<boolean> {
  const path = apiPath('exchanges', vhost, name);
  const { total_count: count } = await api.get<Page<ApiBinding>>(`/api/${path}/bindings/source`, {
    page: 1,
    page_size: 1,
  });
  return remove(path, {
    title: t('manage.exchanges.deleteTitle', { name }),
    body: t(type === 'x-delayed-message' ? 'manage.exchanges.deleteDelayedBody' : 'manage.exchanges.deleteBody', {
      bindings: count,
    }),
    action: t('ui.delete'),
  });
}
