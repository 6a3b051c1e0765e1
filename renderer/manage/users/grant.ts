import { apiPath, type ApiPermission, type ApiTopicPermission } from '#broker/contract';

/** A permission in a vhost, or one on a topic exchange: the two share a table and a form. */
export type Grant = Omit<ApiPermission, 'configure'> & Partial<ApiPermission & ApiTopicPermission>;

export function grantPath(
  { vhost, user, exchange }: Pick<Grant, 'vhost' | 'user' | 'exchange'>,
  isTopic: boolean,
): string {
  return isTopic ? apiPath('topic-permissions', vhost, user, exchange ?? '') : apiPath('permissions', vhost, user);
}
