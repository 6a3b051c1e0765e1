import type { ApiPolicy } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { destroy } from '../live-data.svelte.ts';

export function deleteOperatorPolicy({ vhost, name }: ApiPolicy): Promise<boolean> {
  return destroy(
    vhost,
    { do: 'delete-operator-policy', name },
    {
      title: t('manage.operatorPolicies.deleteTitle', { name }),
      body: t('manage.operatorPolicies.deleteBody'),
      action: t('ui.delete'),
    },
  );
}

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
