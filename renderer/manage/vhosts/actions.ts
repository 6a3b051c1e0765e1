import type { ApiVhost } from '#broker/contract';
import { forgetEdits } from '../../canvas/edits.svelte.ts';
import { t } from '../../i18n/index.ts';
import { destroy } from '../live-data.svelte.ts';

export async function deleteVhost({ name }: ApiVhost): Promise<boolean> {
  const isDeleted = await destroy(
    name,
    { do: 'delete-vhost' },
    {
      title: t('manage.vhosts.deleteTitle', { name }),
      action: t('ui.delete'),
    },
  );
  if (isDeleted) forgetEdits(name);
  return isDeleted;
}
