import { apiPath, type ApiVhost } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { remove } from '../live-data.svelte.ts';

export function deleteVhost({ name, messages }: ApiVhost): Promise<boolean> {
  return remove(apiPath('vhosts', name), {
    title: t('manage.vhosts.deleteTitle', { name }),
    body: t('manage.vhosts.deleteBody', { messages }),
    action: t('ui.delete'),
  });
}
