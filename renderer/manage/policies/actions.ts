import type { ApiPolicy } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { destroy } from '../live-data.svelte.ts';

export function deletePolicy({ vhost, name }: ApiPolicy): Promise<boolean> {
  return destroy(
    vhost,
    { do: 'delete-policy', name },
    {
      title: t('manage.policies.deleteTitle', { name }),
      body: t('manage.policies.deleteBody'),
      action: t('ui.delete'),
    },
  );
}
