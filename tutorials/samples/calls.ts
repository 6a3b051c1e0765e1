import type { Consumer, Producer, SceneBinding } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';
import type { Action, Send, Settlement } from '../runner/actions.ts';
import { REMARKS, type Program, type Target } from './programs.ts';
import { about, quote, type Known, type Lines } from './source.ts';

export interface Loop {
  first: number;
  /** This is an expression. */
  last: string;
  /** `key` takes each of these in turn, or each of the program's own `keys`. */
  keys?: readonly string[] | 'keys';
}

/** Spells each of AMQP's calls in one client. The projects and the code under a lesson's buttons share it. */
export interface Calls {
  comment: string;
  connect: (target: Target, tls: boolean) => Lines;
  close: Lines;
  declare: (topology: Topology) => Lines;
  unbind: (binding: SceneBinding) => Lines;
  delete: (kind: 'queue' | 'exchange', name: string) => Lines;
  purge: (queue: string) => Lines;
  /** Sets `keys` and `count` from the command line. A `count` of `keys` is one message for each. */
  readArguments: (keys: readonly string[], count: number | 'keys') => Lines;
  /** Only a client whose confirms need a kind of channel has this. */
  openChannel?: (producer: Producer | undefined) => Lines;
  /** Switches on the confirms, transactions and returns that the producer uses. */
  prepare: (producer: Producer) => Lines;
  /** Publishes one message. In bulk it heeds back-pressure, where the client leaves that to the program. */
  publish: (producer: Producer, known: Known, isBulk: boolean) => Lines;
  /** Waits for the confirms and returns that are still to come. */
  finish: (producer: Producer) => Lines;
  listenForReplies: (producer: Producer) => Lines;
  /** Sends one request. Its `id` and the queue for its reply are variables. */
  request: (producer: Producer, known: Known) => Lines;
  /** Gives a caller's whole code: what it sets up once, and one round of requests to `keys`. */
  caller: (producer: Producer) => { before: Lines; round: Lines };
  /** Gives the essential lines of a consumer, without its handler. */
  consume: (consumer: Consumer) => Lines;
  consumeOnChannels: (queue: string, count: number) => Lines;
  settle: (settlement: Settlement) => string;
  loop: (loop: Loop, body: Lines) => Lines;
  /** Runs the statement when `n` is a multiple of `period`. */
  every: (period: number, statement: string) => Lines;
  sleep: (durationMs: number) => string;
  /** Prints the values of these expressions. */
  print: (...expressions: string[]) => string;
}

/** Timers are too coarse for a shorter pause, so a fast sender pauses after several messages. */
const SHORTEST_PAUSE_MS = 10;
/** Fewer messages than this fit in any client's buffer. */
const BULK = 1000;

export const keyOf = ({ key }: Known): string => (key === undefined ? 'key' : quote(key));

function pace(calls: Calls, perSecond: number): Lines {
  if (perSecond === 0) return false;
  const period = Math.ceil((perSecond * SHORTEST_PAUSE_MS) / 1000);
  const pause = calls.sleep(Math.round((1000 * period) / perSecond));
  return period === 1 ? pause : calls.every(period, pause);
}

function work(calls: Calls, { workMs }: Producer): Lines {
  return workMs > 0 && `${calls.sleep(workMs)} ${calls.comment} ${REMARKS.work}`;
}

function publishAndPrint(calls: Calls, producer: Producer, known: Known, isBulk: boolean): Lines {
  return [
    work(calls, producer),
    about(`exchange:${producer.exchange}`, calls.publish(producer, known, isBulk)),
    known.n === undefined ? calls.print('"Sent"', 'n', keyOf(known)) : calls.print(`"Sent ${known.n}"`, keyOf(known)),
  ];
}

/** Writes `each` for every message of a send, in a loop if there are several. */
export function repeat(calls: Calls, send: Send, each: (known: Known, isBulk: boolean) => Lines): Lines {
  const { first, count, perSecond, producer } = send;
  const keys = producer.routingKeys;
  if (count === 1) return each({ n: first, key: keys[0] }, false);
  const key = keys.length === 1 ? keys[0] : undefined;
  return calls.loop({ first, last: String(first + count - 1), keys: key === undefined ? keys : undefined }, [
    each({ key }, count >= BULK),
    pace(calls, perSecond),
  ]);
}

/** Writes an action that any channel can carry out. It is undefined for one that needs a particular client. */
export function channelCall(calls: Calls, action: Action): Lines {
  switch (action.do) {
    case 'declare':
      return calls.declare(action.topology);
    case 'unbind':
      return calls.unbind(action.binding);
    case 'delete':
      return calls.delete(action.kind, action.name);
    case 'purge':
      return calls.purge(action.queue);
    default:
      return undefined;
  }
}

function sendByArguments(calls: Calls, producer: Producer, send: Send | undefined): Lines {
  const perSecond = send?.perSecond ?? producer.ratePerSecond;
  const caller = producer.calls && calls.caller(producer);
  const usualCount = perSecond > 0 ? Infinity : caller ? 1 : 'keys';
  return [
    `${calls.comment} ${REMARKS.usage}`,
    calls.readArguments(producer.routingKeys, send?.count ?? usualCount),
    '',
    calls.prepare(producer),
    caller?.before,
    '',
    calls.loop({ first: 1, last: 'count', keys: caller ? undefined : 'keys' }, [
      caller
        ? [work(calls, producer), about(`exchange:${producer.exchange}`, caller.round)]
        : publishAndPrint(calls, producer, {}, true),
      pace(calls, perSecond),
    ]),
  ];
}

/** A sender takes a count and a key, unless its script has more to it than one closing send. */
export function takesArguments({ actor, script = [] }: Program): boolean {
  return actor?.kind === 'producer' && script.slice(0, -1).every((action) => action.do !== 'send');
}

/** Writes all that a sender does between its declarations and its close. */
export function senderBody(calls: Calls, program: Program<Producer>): Lines {
  const { actor, script = [] } = program;
  const write = (action: Action): Lines => {
    if (action.do === 'wait') return calls.sleep(action.durationMs);
    if (action.do !== 'send') return channelCall(calls, action);
    if (takesArguments(program)) return sendByArguments(calls, action.producer, action);
    return repeat(calls, action, (known, isBulk) => publishAndPrint(calls, action.producer, known, isBulk));
  };
  return [
    script.length === 0 && sendByArguments(calls, actor, undefined),
    !takesArguments(program) && [calls.prepare(actor), ''],
    script.map((action) => [write(action), '']),
    calls.finish(actor),
  ];
}
