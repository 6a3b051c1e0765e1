import { apiPath, type ApiUser } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { remove } from '../live-data.svelte.ts';

export function deleteUser({ name }: ApiUser, self: string): Promise<boolean> {
  return remove(apiPath('users', name), {
    title: t('manage.users.deleteTitle', { name }),
    body: t(name === self ? 'manage.users.deleteSelfBody' : 'manage.users.deleteBody'),
    action: t('ui.delete'),
  });
}
