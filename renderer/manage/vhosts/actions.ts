import { apiPath, type ApiVhost } from '#broker/contract';
import { forgetEdits } from '../../build/edits.svelte.ts';
import { t } from '../../i18n/index.ts';
import { remove } from '../live-data.svelte.ts';

export async function deleteVhost({ name, messages }: ApiVhost): Promise<boolean> {
  const isDeleted = await remove(apiPath('vhosts', name), {
    title: t('manage.vhosts.deleteTitle', { name }),
    body: t('manage.vhosts.deleteBody', { messages }),
    action: t('ui.delete'),
  });
  if (isDeleted) forgetEdits(name);
  return isDeleted;
}
