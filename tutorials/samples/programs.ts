import type { Endpoint } from '#broker/contract';
import type { Actor, Consumer, Scene, SceneBinding, SceneExchange, SceneQueue, Subject } from '../contract/index.ts';
import type { Topology } from '../playground/topology.ts';
import type { Action, Settlement } from '../runner/actions.ts';
import { about, type Lines } from './source.ts';

export interface Target {
  endpoint: Endpoint;
  url: string;
}

/** One runnable program: an actor with what it needs declared or, with no actor, the whole topology. */
export interface Program<A extends Actor | undefined = Actor | undefined> {
  actor: A;
  /** Lower-case ASCII words, unique in the project, from which each language makes its file's name. */
  words: string[];
  topology: Topology;
  /** Whether the scene has a caller, whose requests a consumer should answer. */
  answers: boolean;
  /** In a lesson, a sender does this in place of sending its usual message. */
  script?: readonly Action[];
  /** In a lesson, a consumer answers each message's first delivery so, where the learner would press a button. */
  firstAnswer?: Settlement;
}

const USUAL_HEARTBEAT_SECONDS = 60;

export function hasOwnHeartbeat(actor: Actor | undefined): actor is Actor {
  return actor !== undefined && actor.heartbeatSeconds !== USUAL_HEARTBEAT_SECONDS;
}

export function urlFor(actor: Actor | undefined, { url }: Target): string {
  return hasOwnHeartbeat(actor) ? `${url}?heartbeat=${actor.heartbeatSeconds}` : url;
}

const destinationOf = ({ destinationType, destination }: SceneBinding): Subject => `${destinationType}:${destination}`;

/** For each exchange and queue, where a message can go from it. */
function routesOf({ exchanges, queues, bindings }: Topology): Map<Subject, Subject[]> {
  const routes = new Map<Subject, Subject[]>();
  const add = (from: Subject, to: Subject): void => void (routes.get(from) ?? routes.set(from, []).get(from))?.push(to);
  for (const binding of bindings) add(`exchange:${binding.source}`, destinationOf(binding));
  for (const { name, arguments: table } of exchanges) {
    if (typeof table['alternate-exchange'] === 'string')
      add(`exchange:${name}`, `exchange:${table['alternate-exchange']}`);
  }
  for (const { name, arguments: table } of queues) {
    const { 'x-dead-letter-exchange': exchange, 'x-dead-letter-routing-key': key } = table;
    if (exchange === '' && typeof key === 'string') add(`queue:${name}`, `queue:${key}`);
    else if (typeof exchange === 'string') add(`queue:${name}`, `exchange:${exchange}`);
  }
  return routes;
}

/** Everything that an actor's messages can reach, and for a consumer the bindings that feed it, so any program can start first. */
function neededBy(actor: Actor, scene: Topology, script: readonly Action[] = []): Topology {
  const scriptKeys = script.flatMap((action) => (action.do === 'send' ? action.producer.routingKeys : []));
  const queueNames =
    actor.kind === 'consumer'
      ? [actor.queue, actor.outputQueue, actor.giveUp?.queue]
      : actor.exchange === ''
        ? [...actor.routingKeys, ...scriptKeys]
        : [];
  const reached = new Set(queueNames.map((name): Subject => `queue:${name ?? ''}`));
  if (actor.kind === 'producer') reached.add(`exchange:${actor.exchange}`);
  else if (actor.outputExchange) reached.add(`exchange:${actor.outputExchange}`);
  const routes = routesOf(scene);
  for (const subject of reached) for (const next of routes.get(subject) ?? []) reached.add(next);
  const bindings = scene.bindings.filter((binding) => reached.has(destinationOf(binding)));
  for (const { source } of bindings) reached.add(`exchange:${source}`);
  if (actor.kind === 'consumer' && actor.subscribe) reached.add(`exchange:${actor.subscribe.exchange}`);
  return {
    exchanges: scene.exchanges.filter(({ name }) => reached.has(`exchange:${name}`)),
    queues: scene.queues.filter(({ name }) => reached.has(`queue:${name}`)),
    bindings,
  };
}

/** Hands out names made of a prefix and the ASCII words of a text, numbered when they would clash. */
export function namer(): (prefix: string, text: string) => string[] {
  const taken = new Set<string>();
  return (prefix, text) => {
    const stem = [prefix, ...(text.toLowerCase().match(/[a-z0-9]{1,20}/g) ?? []).slice(0, 5)];
    let words = stem;
    for (let number = 2; taken.has(words.join('')); number++) words = [...stem, String(number)];
    taken.add(words.join(''));
    return words;
  };
}

/** Makes the programs of one project, under names that do not clash. */
export function programMaker(scene: Scene): (actor: Actor, script?: readonly Action[]) => Program<Actor> {
  const name = namer();
  const answers = scene.actors.some(
    (actor) => actor.kind === 'producer' && (actor.calls ?? actor.replyTo) !== undefined,
  );
  return (actor, script) => ({
    // The channel is set up for the script's own messages.
    actor: script?.find((action) => action.do === 'send')?.producer ?? actor,
    // The prefix also keeps a Python file from hiding a module such as `queue`.
    words: name(actor.kind === 'producer' ? 'send' : 'receive', actor.name),
    topology: neededBy(actor, scene, script),
    answers,
    script,
  });
}

const isAttached = (actor: Actor): boolean =>
  !actor.speaks && (actor.kind === 'producer' || actor.queue !== '' || actor.subscribe !== undefined);

/** Gives each actor of AMQP 0-9-1 a program, or one for each of its scripts, and ends with `setup`. */
export function programsOf(
  scene: Scene,
  scriptsOf: (actor: Actor) => (readonly Action[])[],
  make = programMaker(scene),
): Program[] {
  const programs = scene.actors.filter(isAttached).flatMap((actor) => {
    const scripts = scriptsOf(actor);
    return scripts.length === 0 ? make(actor) : scripts.map((script) => make(actor, script));
  });
  return [...programs, { actor: undefined, words: ['setup'], topology: scene, answers: false }];
}

export const needsPlugin = (type: string): boolean => type === 'x-delayed-message' || type === 'x-consistent-hash';

interface Declarer {
  comment: string;
  exchange: (exchange: SceneExchange) => Lines;
  queue: (queue: SceneQueue) => Lines;
  binding: (binding: SceneBinding) => Lines;
}

/** The declarations in one language, with a warning over each that stock RabbitMQ would refuse. */
export function declarations({ exchanges, queues, bindings }: Topology, write: Declarer): Lines {
  const plugin = `${write.comment} On RabbitMQ this exchange type needs a plugin.`;
  const refused = `${write.comment} RabbitMQ 4.3 refuses a transient queue that is not exclusive. Make it durable there.`;
  return [
    exchanges.map((item) => about(`exchange:${item.name}`, needsPlugin(item.type) && plugin, write.exchange(item))),
    queues.map((item) => about(`queue:${item.name}`, !item.durable && refused, write.queue(item))),
    bindings.map((item) => about(`exchange:${item.source}`, about(destinationOf(item), write.binding(item)))),
  ];
}

/** What a consumer's settings come to in code. A crash, or a hand on a button, belongs to the studio and is left out. */
export function habitsOf(consumer: Consumer): {
  acks: 'auto' | 'before' | 'after' | 'never';
  canFail: boolean;
  prefetch: number;
} {
  const acks = ({ auto: 'auto', early: 'before', manual: 'after', hand: 'after', never: 'never' } as const)[
    consumer.ack
  ];
  const fails = consumer.failOn !== undefined || consumer.parsesJson || consumer.failureRate > 0;
  return { acks, canFail: fails && consumer.onFailure !== 'crash', prefetch: acks === 'auto' ? 0 : consumer.prefetch };
}

/** The comments and messages that every language puts in the same places. */
export const REMARKS = {
  usage: 'Arguments, both optional: how many messages to send, and a routing key.',
  tls: 'This uses the plain port. The Connect page shows the lines that add TLS.',
  waiting: 'Waiting for messages. Ctrl+C stops.',
  refused: 'The broker refused a message',
  work: 'Stands for the real work.',
  never: 'No ack: the messages return to the queue when this program stops.',
  doneIds: 'In production, keep these in the same database transaction as the work.',
};
