import { LONGEST_TTL_MS } from '../../contract/management/arguments.ts';
import {
  ByteReader,
  type Field,
  PROPERTY,
  PropertyIndex,
  Refusal,
  type Rule,
  TableScan,
  textOf,
  TYPE_NAMES,
} from '../../fields/index.ts';
import { EXTRA_KEYS, type Message, PERSISTENT, PRIORITISED } from '../message/message.ts';
import { REPLY_TO } from '../access/names.ts';
import type { Requester } from '../queue/client-refs.ts';

/** Each key is a whole routing of its own. */
const MAX_EXTRA_KEY_CHARACTERS = 8192;

const refuse = (text: string, rule: Rule, argument: string, value?: string): Refusal =>
  new Refusal('PRECONDITION_FAILED', text, { rule, argument, value });

function parseExpiration(text: string): number {
  const [, digits, leftover] = /^([+-]?\d+)?(.*)$/s.exec(text) ?? [];
  const ttlMs = Number(digits);
  let problem: string | undefined;
  if (digits === undefined) problem = 'no_integer';
  else if (leftover) problem = `{leftover_string,"${leftover}"}`;
  else if (ttlMs < 0) problem = `{value_negative,${ttlMs}}`;
  else if (ttlMs > LONGEST_TTL_MS) problem = `{value_too_large,${digits}}`;
  if (problem) throw refuse(`invalid expiration '${text}': ${problem}`, 'expiration', 'expiration', text);
  return ttlMs;
}

function checkKeyList(name: string, field: Field | undefined): void {
  let problem: string | undefined;
  if (!field) return;
  if (field.type !== 'A') problem = `{unacceptable_type_in_header,"${name}",${TYPE_NAMES[field.type]}}`;
  else if (field.value.reduce((sum, key) => sum + 1 + (textOf(key)?.length ?? 0), 0) > MAX_EXTRA_KEY_CHARACTERS) {
    problem = `the keys in ${name} are longer together than the limit of ${MAX_EXTRA_KEY_CHARACTERS} characters`;
  } else if (field.value.some((key) => key.type === 'S' && Buffer.byteLength(key.value) > 255)) {
    problem = `a key in ${name} is longer than the limit of 255 bytes`;
  }
  if (problem) throw refuse(`invalid message: ${problem}`, 'extra-keys', name);
}

/** Checks the properties of one publisher's messages, and notes on each message the few that the broker acts on. */
export class Admission {
  readonly #requester: Requester;
  readonly #index = new PropertyIndex();

  constructor(requester: Requester) {
    this.#requester = requester;
  }

  /** Returns the message to route, which is another one if its reply-to had to be rewritten. */
  admit(message: Message): Message {
    const index = this.#index;
    const { bytes } = message;
    index.scan(bytes, message.propertiesStart, message.propertiesEnd);
    if (index.has(PROPERTY.headers)) message.flags |= this.#checkHeaders(message);
    if (index.has(PROPERTY.deliveryMode) && bytes[index.startOf(PROPERTY.deliveryMode)] === 2)
      message.flags |= PERSISTENT;
    if (index.has(PROPERTY.priority)) {
      message.flags |= PRIORITISED;
      message.priority = bytes[index.startOf(PROPERTY.priority)] as number;
    }
    if (index.has(PROPERTY.expiration)) message.ttlMs = parseExpiration(this.#text(bytes, PROPERTY.expiration));
    if (index.has(PROPERTY.userId)) this.#checkUserId(this.#text(bytes, PROPERTY.userId));
    return index.has(PROPERTY.replyTo) ? this.#addressReply(message) : message;
  }

  #text(bytes: Buffer, property: number): string {
    return this.#index.text(bytes, property).toString();
  }

  /** Returns the flags that they call for. */
  #checkHeaders(message: Message): number {
    const scan = new TableScan(new ByteReader(message.bytes, this.#index.startOf(PROPERTY.headers)));
    let hasKeys = false;
    while (scan.next()) hasKeys ||= scan.isNamed('CC') || scan.isNamed('BCC');
    if (!hasKeys) return 0;
    for (const name of ['CC', 'BCC']) checkKeyList(name, message.header(name));
    return EXTRA_KEYS;
  }

  #checkUserId(claimed: string): void {
    const { user } = this.#requester;
    if (!user || claimed === user.name || user.tags.includes('impersonator')) return;
    const text = `user_id property set to '${claimed}' but authenticated user was '${user.name}'`;
    throw refuse(text, 'user-id', 'user_id', claimed);
  }

  #addressReply(message: Message): Message {
    if (this.#text(message.bytes, PROPERTY.replyTo) !== REPLY_TO) return message;
    const replyTo = this.#requester.session?.replyQueue?.name;
    if (replyTo === undefined) throw refuse('fast reply consumer does not exist', 'reply-to', 'reply_to');
    return message.rewritten({ ...message.envelope, replyTo });
  }
}
