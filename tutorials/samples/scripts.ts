import { isDeepStrictEqual } from 'node:util';
import type { Producer } from '../contract/index.ts';
import type { Action, Send } from '../runner/actions.ts';

/** A longer list of keys would be harder to read than two loops. */
const MAX_LISTED_KEYS = 12;

/** A channel is set up for these settings, so messages that differ in them cannot share a program. */
export function sharesChannel(one: Producer, other: Producer): boolean {
  const settingsOf = ({ name, confirms, mandatory, calls }: Producer): unknown => [name, confirms, mandatory, calls];
  return isDeepStrictEqual(settingsOf(one), settingsOf(other));
}

/** Turns a lone message's number in its body back into `{n}`, so that `Order 1` and `Order 2` become one loop. */
function numbered(send: Send): Send {
  const { producer, first, count } = send;
  if (count > 1 || producer.bodyEncoding !== 'text') return send;
  const body = producer.body.replace(/(?<= )\d+$/, (digits) => (digits === String(first) ? '{n}' : digits));
  return { ...send, producer: { ...producer, body } };
}

function keysInTurn({ producer: { routingKeys }, count }: Send): string[] {
  return Array.from({ length: count }, (_, index) => routingKeys[index % routingKeys.length] ?? '');
}

/** Makes one send of two that differ in their keys at most. */
function joined(one: Send, other: Send): Send | undefined {
  const rest = ({ producer, perSecond }: Send): unknown => ({ ...producer, routingKeys: [], perSecond });
  if (one.producer.calls || one.first + one.count !== other.first || !isDeepStrictEqual(rest(one), rest(other)))
    return undefined;
  const count = one.count + other.count;
  const keys = new Set([...one.producer.routingKeys, ...other.producer.routingKeys]);
  if (keys.size > 1 && count > MAX_LISTED_KEYS) return undefined;
  const routingKeys = keys.size > 1 ? [...keysInTurn(one), ...keysInTurn(other)] : [...keys];
  return { ...one, count, producer: { ...one.producer, routingKeys } };
}

/** Joins what can be written as one loop. */
export function tidy(actions: readonly Action[]): Action[] {
  const tidied: Action[] = [];
  for (const action of actions) {
    const last = tidied.at(-1);
    const both = last?.do === 'send' && action.do === 'send' && joined(numbered(last), numbered(action));
    if (both) tidied.splice(-1, 1, both);
    else tidied.push(action);
  }
  return tidied;
}

/** Cuts a producer's actions into what one program each can do. A pause at either end of a script is left out. */
export function scriptsFrom(actions: readonly Action[]): Action[][] {
  const scripts: Action[][] = [[]];
  for (const action of tidy(actions)) {
    const sent = scripts.at(-1)?.find((other) => other.do === 'send');
    // A caller's program is written around one send, which comes last.
    if (sent && (sent.producer.calls || (action.do === 'send' && !sharesChannel(sent.producer, action.producer))))
      scripts.push([]);
    scripts.at(-1)?.push(action);
  }
  const isDeed = (action: Action): boolean => action.do !== 'wait';
  return scripts
    .map((script) => script.slice(script.findIndex(isDeed), script.findLastIndex(isDeed) + 1))
    .filter((script) => script.length > 0);
}
