import { amqpUrl } from '#broker/contract';
import type { Operation } from '../actors/operations.ts';
import { producerSchema, type Actor, type ControlCall, type Producer } from '../contract/index.ts';
import { actorOf, type Action, type Send } from '../runner/actions.ts';
import { channelCall, repeat, type Calls } from './calls.ts';
import { type Address, spokenLines } from './protocols/index.ts';
import { sharesChannel, tidy } from './scripts.ts';
import { sampleFile, type Lines } from './source.ts';

function setUp(calls: Calls, producer: Producer): Lines {
  return [
    (producer.confirms !== 'off' || producer.mandatory) && calls.openChannel?.(producer),
    calls.prepare(producer),
    producer.calls && calls.listenForReplies(producer),
  ];
}

function sending(calls: Calls, send: Send): Lines {
  const { producer, first, count } = send;
  if (!producer.calls) return repeat(calls, send, (known, isBulk) => calls.publish(producer, known, isBulk));
  const round = (n?: number): Lines => producer.routingKeys.map((key) => calls.request(producer, { n, key }));
  return count === 1 ? round(first) : calls.loop({ first, last: String(first + count - 1) }, round());
}

function essentials(calls: Calls, actor: Actor): Lines {
  if (actor.kind === 'consumer') return calls.consume(actor);
  return [setUp(calls, actor), calls.publish(actor, { key: actor.routingKeys[0] }, false), calls.finish(actor)];
}

function operationCall(calls: Calls, operation: Operation): Lines {
  switch (operation.do) {
    case 'declare-queue':
      return calls.declare({ exchanges: [], queues: [operation.queue], bindings: [] });
    case 'publish': {
      const producer = producerSchema.parse({ kind: 'producer', name: operation.queue, body: operation.body });
      return calls.publish(producer, { key: operation.queue }, false);
    }
    case 'consume':
      return calls.consumeOnChannels(operation.queue, operation.channels);
  }
}

function linesOf(calls: Calls, action: Action, before: Action | undefined, after: Action | undefined): Lines {
  switch (action.do) {
    case 'send': {
      const continues = (other?: Action): boolean =>
        other?.do === 'send' && sharesChannel(other.producer, action.producer);
      return [
        !continues(before) && setUp(calls, action.producer),
        sending(calls, action),
        !continues(after) && calls.finish(action.producer),
      ];
    }
    case 'start':
    case 'change':
      return essentials(calls, action.actor);
    case 'stop':
      return calls.close;
    case 'settle':
      return calls.settle(action.settlement);
    case 'connect': {
      const { vhost, port, tls, operations } = action;
      const { host, username, password, httpPort } = action.endpoint;
      const endpoint = { host, username, password, vhost, ports: { amqp: port, amqps: port, http: httpPort } };
      return [
        calls.connect({ endpoint, url: amqpUrl(endpoint, { tls }) }, tls),
        operations.map((operation) => operationCall(calls, operation)),
      ];
    }
    default:
      return channelCall(calls, action);
  }
}

/** Leaves out pauses, changes that a later send shows anyway, and what a challenge's run does to set its stage. */
function worthShowing(actions: readonly Action[], isTrial: boolean): Action[] {
  return actions.flatMap((action, index): Action | [] => {
    if (action.do === 'wait' || (isTrial && action.do === 'stage' && action.event === 'recover')) return [];
    if (action.do !== 'change') return action;
    const { actor, before } = action;
    if (actor.running !== before.running) return { do: actor.running ? 'start' : 'stop', actor };
    const sendsLater = actions.slice(index).some((later) => later.do === 'send' && actorOf(later) === actor.name);
    return isTrial || sendsLater ? [] : action;
  });
}

/** Writes what a control does as code. Neighbours by the same actor are joined, and so are actors with the same code. */
export function controlCalls(
  calls: Calls,
  actions: readonly Action[],
  isTrial: boolean,
  address: Address,
): ControlCall[] {
  const parts: ControlCall[] = [];
  const all = tidy(worthShowing(actions, isTrial));
  for (const [index, action] of all.entries()) {
    const name = actorOf(action);
    const actors = name === undefined ? [] : [name];
    const last = parts.at(-1);
    if (action.do === 'stage') {
      parts.push({ actors, event: action.event });
      continue;
    }
    const spoken = spokenLines(action, address);
    const lines = spoken ?? linesOf(calls, action, all[index - 1], all[index + 1]);
    const code = sampleFile({ path: '', language: 'text' }, lines).code.trimEnd();
    if (last && 'code' in last && last.actors.join() === actors.join()) last.code += `\n${code}`;
    else if (last && 'code' in last && last.code === code) last.actors.push(...actors);
    else parts.push(spoken ? { actors, code, language: 'javascript' } : { actors, code });
  }
  return parts;
}
