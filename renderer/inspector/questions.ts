import {
  exchangeAlias,
  type ExplainRequest,
  type Explanation,
  type Json,
  type MessageDetail,
  type TypedField,
} from '#broker/contract';
import { api, path } from '../api/index.ts';

/** An attached RabbitMQ answers the same questions under its own prefix. */
function base(isRemote: boolean): string {
  return isRemote ? '/api/warren/remote' : '/api/warren';
}

export function askRoute(
  isRemote: boolean,
  vhost: string,
  exchange: string,
  question: ExplainRequest,
): Promise<Explanation> {
  return api.post(base(isRemote) + path`/explain/${vhost}/${exchangeAlias(exchange)}`, question);
}

export function askMessage(isRemote: boolean, vhost: string, id: number): Promise<MessageDetail> {
  return api.get(base(isRemote) + path`/messages/${vhost}/${id}`);
}

export function headerTable(headers: readonly TypedField[]): Record<string, Json> {
  return Object.fromEntries(headers.map(({ name, value }) => [name, value]));
}
