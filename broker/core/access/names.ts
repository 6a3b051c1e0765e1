import { randomBytes, randomInt } from 'node:crypto';
import type { DestinationKind } from '../../contract/topology.ts';
import { type Reason, Refusal, type Rule } from '../../fields/index.ts';

export const REPLY_TO = 'amq.rabbitmq.reply-to';
export const TRACE_EXCHANGE = 'amq.rabbitmq.trace';

/** A queue or an exchange, which need not exist. */
export interface Resource {
  kind: DestinationKind;
  name: string;
  vhost: { name: string };
}

/** Names a resource as RabbitMQ's replies do. */
export function describe({ kind, name, vhost }: Resource): string {
  return `${kind} '${name}' in vhost '${vhost.name}'`;
}

export function refusalAbout({ kind, name }: Resource, reason: Reason, rule: Rule, text: string): Refusal {
  return new Refusal(reason, text, { rule, kind, name });
}

export function notFound(resource: Resource): Refusal {
  return refusalAbout(resource, 'NOT_FOUND', 'not-found', `no ${describe(resource)}`);
}

/** RabbitMQ strips line breaks from the names of queues and exchanges. */
export function cleanName(name: string): string {
  return name.replace(/[\r\n]/g, '');
}

/** Names that come by HTTP are not yet known to fit a frame. */
export function checkShortText(what: string, text: string): void {
  if (Buffer.byteLength(text) <= 255) return;
  throw new Refusal('PRECONDITION_FAILED', `${what} is longer than the limit of 255 bytes`, { rule: 'name-length' });
}

export function checkNewName(resource: Resource): void {
  const { kind, name } = resource;
  checkShortText(`${kind} name`, name);
  if (!name.startsWith('amq.')) return;
  const text = `${kind} name '${name}' contains reserved prefix 'amq.*'`;
  throw refusalAbout(resource, 'ACCESS_REFUSED', 'reserved-name', text);
}

export function checkNotDefaultExchange(name: string): void {
  if (name !== '') return;
  throw new Refusal('ACCESS_REFUSED', 'operation not permitted on the default exchange', {
    rule: 'default-exchange',
  });
}

export function generateName(prefix: string): string {
  return prefix + randomBytes(16).toString('base64url');
}

/** An Erlang process of the node `reply@` and a hash, in the external term format, up to its three numbers. */
const REPLY_PROCESS = Buffer.from('\x83Xv\x00\x0freply@100000001', 'latin1');
const REPLY_ADDRESS = /^amq\.rabbitmq\.reply-to\.g1h2[A-Za-z\d+/]+=*\.[A-Za-z\d+/]+=*$/;

/** It has RabbitMQ's form, so that a client which trips over `/` or `=` there does so here too. */
export function newReplyAddress(): string {
  const parts = [Buffer.concat([REPLY_PROCESS, randomBytes(12)]), randomBytes(16)];
  return [REPLY_TO, ...parts.map((part) => part.toString('base64'))].join('.');
}

/** Only the form counts, since the caller may have gone. */
export const isReplyAddress = (name: string): boolean => REPLY_ADDRESS.test(name);

/** The log knows a queue by this id. It is random, so that a new queue never inherits an old one's messages. */
export function newOwnerId(): number {
  return randomInt(1, 2 ** 48);
}
