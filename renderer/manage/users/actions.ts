import type { ApiUser } from '#broker/contract';
import { api } from '../../api/index.ts';
import { confirm } from '../../ui/index.ts';
import { t } from '../../i18n/index.ts';
import { proposeUserDeletion } from '../../ui/plan/plan-api.ts';
import { ask } from '../../ui/plan/question.svelte.ts';
import { changed } from '../live-data.svelte.ts';
import type { Grant } from './grant.ts';

export async function revoke(grant: Grant): Promise<boolean> {
  const { vhost, user, exchange } = grant;
  const isConfirmed = await confirm({
    title: t('manage.permissions.deleteTitle'),
    body: t(`manage.permissions.${exchange === undefined ? 'vhost' : 'topic'}.deleteBody`, grant),
    action: t('ui.delete'),
  });
  if (!isConfirmed) return false;
  if (exchange === undefined) await api('DELETE /permissions/:vhost/:user', { vhost, user });
  else await api('DELETE /topic-permissions/:vhost/:user/:exchange', { vhost, user, exchange });
  changed();
  return true;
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
