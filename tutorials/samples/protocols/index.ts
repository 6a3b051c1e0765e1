import type { Actor, SampleFile, SampleProject, Scene, Speaks, SpokenProtocol } from '../../contract/index.ts';
import { type Action, actorOf, type Send } from '../../runner/actions.ts';
import { REMARKS } from '../programs.ts';
import { about, indenter, type Lines, quote, quoteBase64, sampleFile, templateParts } from '../source.ts';
import { type Move, stepPlan } from '../step-plan.ts';
import { AMQP10 } from './amqp10.ts';
import { MQTT } from './mqtt.ts';
import type { Address, SpokenCalls } from './spoken-calls.ts';
import { STOMP } from './stomp.ts';
import { STREAM } from './stream.ts';

export type { Address };

const CALLS: Record<SpokenProtocol, SpokenCalls> = { amqp10: AMQP10, mqtt: MQTT, stomp: STOMP, stream: STREAM };
/** More messages than this are written as a loop. */
const MOST_SPELLED_OUT = 5;

function sending(calls: SpokenCalls, { producer, first, count }: Send): Lines {
  const keys = producer.routingKeys;
  const body = (known: { n?: number; key?: string }): string =>
    producer.bodyEncoding === 'base64'
      ? `Buffer.from(${quoteBase64(producer.body)}, "base64")`
      : templateParts(producer.body, known)
          .flatMap((part, index) => (index % 2 ? part : index === 0 || part !== '' ? quote(part) : []))
          .join(' + ');
  if (count <= MOST_SPELLED_OUT) {
    return Array.from({ length: count }, (_, index) => {
      const key = keys[index % keys.length] ?? '';
      return calls.publish(producer, quote(key), body({ n: first + index, key }));
    });
  }
  const [key] = keys.length === 1 ? keys : [];
  return [
    `for (let n = ${first}; n <= ${first + count - 1}; n++) {`,
    indenter(2)(
      key === undefined && `const key = [${keys.map(quote).join(', ')}][(n - ${first}) % ${keys.length}];`,
      calls.publish(producer, key === undefined ? 'key' : quote(key), body({ key })),
    ),
    '}',
  ];
}

const starting = (calls: SpokenCalls, actor: Actor, address: Address): Lines => [
  calls.connect(actor, address),
  actor.kind === 'consumer' && calls.subscribe(actor),
];

/** Writes an action of an actor that speaks another protocol. It returns undefined for any other action. */
export function spokenLines(action: Action, address: Address): Lines {
  const actor = action.do === 'send' ? action.producer : 'actor' in action ? action.actor : undefined;
  if (!actor?.speaks) return undefined;
  const calls = CALLS[actor.speaks.protocol];
  if (action.do === 'send') return sending(calls, action);
  if (action.do === 'settle') return calls.settle?.(action.settlement) ?? [];
  return action.do === 'start' || action.do === 'change'
    ? starting(calls, actor, address)
    : action.do === 'stop'
      ? calls.close
      : [];
}

function programFile(
  calls: SpokenCalls,
  actor: Actor,
  script: readonly Action[],
  path: string,
  address: Address,
): SampleFile {
  const sends = script.filter((action) => action.do === 'send');
  const usual: Send[] =
    actor.kind === 'producer' ? [{ do: 'send', producer: actor, first: 1, count: 1, perSecond: 0 }] : [];
  return sampleFile(
    { path, language: 'javascript', run: `node ${path}`, actor: actor.name },
    calls.imports,
    '',
    about(`actor:${actor.name}`, [
      starting(calls, actor, address),
      (sends.length > 0 ? sends : usual).map((send) => sending(calls, send)),
      actor.kind === 'producer' ? calls.close : `console.log(${quote(REMARKS.waiting)});`,
    ]),
  );
}

/** Writes the programs for such an actor's part in a step. They only send or subscribe, and the caveat says if that is too little. */
export function spokenProject(
  scene: Scene,
  actor: Actor,
  { protocol }: Speaks,
  moves: readonly Move[],
  address: Address,
): SampleProject {
  const calls = CALLS[protocol];
  const { programs, instructions, caveat } = stepPlan(scene, actor, moves);
  const own = programs.filter((program) => program.actor?.name === actor.name);
  const pathOf = (index: number): string =>
    `${actor.kind === 'producer' ? 'send' : 'receive'}${index === 0 ? '' : `-${index + 1}`}.mjs`;
  const followed = actor.kind === 'producer' ? ['send'] : ['start', 'stop', 'change'];
  const isStaged =
    moves.some(({ actions }) =>
      actions.some((action) => actorOf(action) === actor.name && !followed.includes(action.do)),
    ) || own.some(({ script }) => script?.some((action) => action.do !== 'send'));
  return {
    client: 'amqplib',
    install: calls.install,
    files: own.map((program, index) =>
      programFile(calls, program.actor ?? actor, program.script ?? [], pathOf(index), address),
    ),
    plan: {
      steps: instructions.map((each) => (each.do === 'run' ? { do: 'run', path: pathOf(each.program) } : each)),
      caveat: isStaged ? 'staged' : caveat,
    },
  };
}
