import type { ApiUser } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { proposeUserDeletion } from '../../ui/plan/plan-api.ts';
import { ask } from '../../ui/plan/question.svelte.ts';
import { changed, remove } from '../live-data.svelte.ts';
import { grantPath, type Grant } from './grant.ts';

export function revoke(grant: Grant): Promise<boolean> {
  const isTopic = grant.exchange !== undefined;
  return remove(grantPath(grant, isTopic), {
    title: t('manage.permissions.deleteTitle'),
    body: t(`manage.permissions.${isTopic ? 'topic' : 'vhost'}.deleteBody`, grant),
    action: t('ui.delete'),
  });
}

export async function deleteUser({ name }: ApiUser, self: string): Promise<boolean> {
  const isDeleted = await ask(proposeUserDeletion(name), {
    title: t('manage.users.deleteTitle', { name }),
    body: t(name === self ? 'manage.users.deleteSelfBody' : 'manage.users.deleteBody'),
    action: t('ui.delete'),
  });
  if (isDeleted) changed();
  return isDeleted === true;
}
