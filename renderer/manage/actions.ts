import type { ApiBinding, ApiConnection, ApiExchange, ApiPolicy, ApiQueue, ApiUser, ApiVhost } from '#broker/contract';
import type { EditChangeInput } from '#tutorials/contract';
import { api, session } from '../api/index.ts';
import { forgetEdits } from '../canvas/edits.svelte.ts';
import { t } from '../i18n/index.ts';
import { confirm } from '../ui/index.ts';
import { proposeUserDeletion } from '../ui/plan/plan-api.ts';
import { ask, askToEdit, type EditQuestion } from '../ui/plan/question.svelte.ts';
import { bindingSpecOf } from '../ui/topology/specs.ts';
import { changed } from './live-data.svelte.ts';
import type { Grant } from './users/grant.ts';

/** Shows what the broker says that a change in a vhost destroys, and makes it if the user goes ahead. Says whether it did. */
export async function destroy(vhost: string, change: EditChangeInput, question: EditQuestion): Promise<boolean> {
  if (!(await askToEdit(vhost, [change], question))) return false;
  changed();
  return true;
}

function deletion(title: string, body?: string): EditQuestion {
  return { title, body, action: t('ui.delete') };
}

export async function deleteVhost({ name }: ApiVhost): Promise<boolean> {
  const isDeleted = await destroy(name, { do: 'delete-vhost' }, deletion(t('manage.vhosts.deleteTitle', { name })));
  if (isDeleted) forgetEdits(name);
  return isDeleted;
}

export function deleteExchange({ vhost, name }: ApiExchange): Promise<boolean> {
  const question = deletion(t('manage.exchanges.deleteTitle', { name }), t('manage.exchanges.deleteBody'));
  return destroy(vhost, { do: 'delete', kind: 'exchange', name }, question);
}

export function deleteQueue({ vhost, name }: ApiQueue): Promise<boolean> {
  return destroy(vhost, { do: 'delete', kind: 'queue', name }, deletion(t('manage.queues.deleteTitle', { name })));
}

export function purgeQueue({ vhost, name }: ApiQueue): Promise<boolean> {
  const title = t('manage.queues.purgeTitle', { name });
  const question = { title, body: t('build.purge.body'), action: t('manage.queues.purge') };
  return destroy(vhost, { do: 'purge', name }, question);
}

export function deleteBinding(binding: ApiBinding): Promise<boolean> {
  const { vhost, source, destination, routing_key: key } = binding;
  const body = t('manage.bindings.deleteBody', { source, destination, key });
  const question = deletion(t('manage.bindings.deleteTitle'), body);
  return destroy(vhost, { do: 'unbind', binding: bindingSpecOf(binding) }, question);
}

export function deletePolicy(
  { vhost, name }: ApiPolicy,
  kind: 'policy' | 'operator-policy' = 'policy',
): Promise<boolean> {
  const words = kind === 'policy' ? 'manage.policies' : 'manage.operatorPolicies';
  const question = deletion(t(`${words}.deleteTitle`, { name }), t(`${words}.deleteBody`));
  return destroy(vhost, { do: `delete-${kind}`, name }, question);
}

export function closeConnection(connection: Pick<ApiConnection, 'vhost' | 'name' | 'client_name'>): Promise<boolean> {
  const question = {
    title: t('manage.connections.closeTitle', { name: connection.client_name }),
    body: t('manage.connections.closeBody'),
    action: t('manage.connections.close'),
  };
  return destroy(connection.vhost, { do: 'close-connection', name: connection.name }, question);
}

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

export async function deleteUser({ name }: ApiUser): Promise<boolean> {
  const body = t(name === session.status.user.name ? 'manage.users.deleteSelfBody' : 'manage.users.deleteBody');
  const isDeleted = await ask(proposeUserDeletion(name), deletion(t('manage.users.deleteTitle', { name }), body));
  if (isDeleted) changed();
  return isDeleted === true;
}
