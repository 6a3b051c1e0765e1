import {
  exchangeAlias,
  type ExplainRequest,
  type Explanation,
  type Json,
  type MessageDetail,
  type TypedField,
} from '#broker/contract';
import { api, HttpError, path } from './index.ts';
import { t } from '../i18n/index.ts';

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
  return api.get<MessageDetail>(base(isRemote) + path`/messages/${vhost}/${id}`).catch((cause: unknown) => {
    const isDenied = !isRemote && cause instanceof HttpError && cause.status === 403;
    throw isDenied ? new HttpError(403, t('inspector.denied'), { cause }) : cause;
  });
}

export function headerTable(headers: readonly TypedField[]): Record<string, Json> {
  return Object.fromEntries(headers.map(({ name, value }) => [name, value]));
}
