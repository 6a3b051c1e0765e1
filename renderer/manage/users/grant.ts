import { type Url, urlOf } from '../../api/index.ts';
import type { ApiPermission, ApiTopicPermission } from '#broker/contract';

/** A permission in a vhost and one on a topic exchange share a table and a form. */
export type Grant = Omit<ApiPermission, 'configure'> & Partial<ApiPermission & ApiTopicPermission>;

/** A topic permission is answered as a list of one. */
export function grantUrl({ vhost, user, exchange }: Pick<Grant, 'vhost' | 'user' | 'exchange'>): Url<Grant | Grant[]> {
  return exchange === undefined
    ? urlOf('GET /permissions/:vhost/:user', { vhost, user })
    : urlOf('GET /topic-permissions/:vhost/:user/:exchange', { vhost, user, exchange });
}
