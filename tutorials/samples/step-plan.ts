import { isDeepStrictEqual } from 'node:util';
import type { Actor, Caveat, Consumer, Instruction, Scene } from '../contract/index.ts';
import { controlsOf, solutionOf, valuesOf, type Step } from '../kit/lesson.ts';
import type { Topology } from '../playground/topology.ts';
import { actorOf, type Action } from '../runner/actions.ts';
import { UNTIL_MS, type DryRun } from '../runner/dry-run.ts';
import { programMaker, programsOf, type Program } from './programs.ts';
import { scriptsFrom } from './scripts.ts';

/** Holds one press of a step's solution and what it does, or with no `press` a wait between two. */
export interface Move {
  press?: Extract<Instruction, { do: 'press' }>;
  actions: Action[];
  isTrial?: boolean;
}

type Run = Pick<Program<Actor>, 'actor' | 'script' | 'firstAnswer'>;
type Draft = Exclude<Instruction, { do: 'run' }> | { do: 'run'; run: Run };

export interface StepPlan {
  /** The actor's own come first, and then the usual ones of the rest of the scene. */
  programs: Program[];
  caveat: Caveat | null;
  /** A run names its program by its place in `programs`. */
  instructions: (Exclude<Instruction, { do: 'run' }> | { do: 'run'; program: number })[];
}

/** Plays what Show me would press. A challenge's repair is left to the learner. */
export async function solutionMoves(step: Step, dryRun: DryRun): Promise<Move[]> {
  const moves: Move[] = [];
  for (const move of solutionOf(step)) {
    const [id, given] = typeof move === 'function' ? [] : move;
    const control = controlsOf(step).get(id ?? '');
    if (id === undefined || !control) {
      moves.push({ actions: [{ do: 'wait', durationMs: UNTIL_MS }] });
      continue;
    }
    const values = valuesOf(control, given ?? {});
    const actions = await dryRun.press(control, values);
    moves.push({ press: { do: 'press', control: id, values }, actions, isTrial: dryRun.isTrial });
  }
  return moves;
}

const isChannelCall = (action: Action): boolean => ['declare', 'unbind', 'delete', 'purge'].includes(action.do);

/** Lists an actor's messages in the whole solution, as the scripts of its programs. */
export function sendsOf(name: string, moves: readonly Move[]): Action[][] {
  const actions = moves.flatMap((move) => move.actions);
  return scriptsFrom(actions.filter((action) => action.do === 'send' && actorOf(action) === name));
}

/** A producer's program sends, declares and binds. What is done to the broker or to other actors stays a press. */
function producerPlan(actor: Actor, moves: readonly Move[]): Draft[] {
  const plan: Draft[] = [];
  let pending: Action[] = [];
  function flush(): void {
    plan.push(...scriptsFrom(pending).map((script) => ({ do: 'run', run: { actor, script } }) as const));
    if (pending.at(-1)?.do === 'wait' && plan.length > 0) plan.push({ do: 'wait' });
    pending = [];
  }
  for (const { press, actions, isTrial } of moves) {
    const isOwn = (action: Action): boolean => actorOf(action) === actor.name;
    const sends = actions.filter((action) => action.do === 'send' && isOwn(action));
    const needsPress = actions.some((action) => {
      // A fault around the actor's own send is there only to make it send again, which the program does anyway.
      if (action.do === 'stage' && sends.length > 0) return false;
      return !isOwn(action) && !isChannelCall(action) && action.do !== 'wait';
    });
    if (press && (isTrial || needsPress)) {
      flush();
      plan.push(press);
      pending.push(...sends);
    } else
      pending.push(
        ...actions.filter((action) => sends.includes(action) || (!actorOf(action) && action.do !== 'stage')),
      );
  }
  flush();
  return plan;
}

/** Gives a consumer that the learner works by hand the answers that the solution presses. */
function runOf(actor: Consumer, all: readonly Action[]): Run {
  const settlements = all.flatMap((action) =>
    action.do === 'settle' && action.actor.name === actor.name ? action.settlement : [],
  );
  const isRestarted = all.some((action) => action.do === 'stage' && ['crash', 'restart'].includes(action.event));
  const ack = actor.ack === 'hand' && settlements.length === 0 ? 'never' : actor.ack;
  return {
    actor: { ...actor, running: true, ack, reconnect: actor.reconnect || isRestarted },
    firstAnswer: settlements[0]?.how === 'ack' ? undefined : settlements[0],
  };
}

/** A single active consumer is the one that came first, so those that came after the actor must come after its program. */
function standbysOf({ name, queue }: Consumer, { queues, actors }: Scene): Draft[] {
  if (queues.find((each) => each.name === queue)?.arguments['x-single-active-consumer'] !== true) return [];
  return actors
    .slice(actors.findIndex((actor) => actor.name === name) + 1)
    .filter((actor) => actor.kind === 'consumer' && actor.queue === queue && actor.running)
    .map((actor) => ({ do: 'reconnect', actor: actor.name }));
}

/** A consumer's program is started, stopped and started with other settings wherever the solution does so to the actor. */
function consumerPlan(start: Consumer, moves: readonly Move[], scene: Scene): Draft[] {
  const all = moves.flatMap(({ actions }) => actions);
  const plan: Draft[] = [];
  let wanted = start;
  let current: Run | undefined;
  function catchUp(): void {
    const run = wanted.running ? runOf(wanted, all) : undefined;
    if (isDeepStrictEqual(run, current)) return;
    if (current) plan.push({ do: 'stop' });
    if (run) plan.push({ do: 'run', run }, ...standbysOf(start, scene));
    current = run;
  }
  function follow(action: Action): void {
    if (action.do !== 'change' && action.do !== 'start') catchUp();
    if (action.do === 'stage' && action.event === 'freeze') plan.push({ do: 'suspend' });
    else if (action.do === 'stage' || action.do === 'stop') wanted = { ...wanted, running: false };
    else if (action.do === 'start') wanted = { ...wanted, running: true };
    else if (action.do === 'change' && action.actor.kind === 'consumer') wanted = action.actor;
  }
  for (const { press, actions, isTrial } of moves) {
    // A real cut lets a program that reconnects show it.
    const isOwn = (action: Action): boolean =>
      actorOf(action) === start.name && !(action.do === 'stage' && action.event === 'cut' && wanted.reconnect);
    const othersBegin = isTrial ? 0 : actions.findIndex((action) => action.do !== 'wait' && !isOwn(action));
    // Settings come before the press, since the button would apply them at once. Only an end can follow it.
    const comesAfter = (action: Action, index: number): boolean =>
      othersBegin >= 0 && index > othersBegin && action.do === 'stage';
    const own = (isAfter: boolean): Action[] =>
      actions.filter((action, index) => !isTrial && isOwn(action) && comesAfter(action, index) === isAfter);
    own(false).forEach(follow);
    if (isTrial) wanted = { ...wanted, running: true };
    catchUp();
    if (press && othersBegin >= 0) plan.push(press);
    own(true).forEach(follow);
    catchUp();
    if (!press) plan.push({ do: 'wait' });
  }
  return plan;
}

/** A program must not declare what the step goes on to delete or replace, or a second run would undo that. */
function lasting({ exchanges, queues, bindings }: Topology, actions: readonly Action[]): Topology {
  const isKept = (kind: string, name: string): boolean =>
    !actions.some((action) => action.do === 'delete' && action.kind === kind && action.name === name);
  return {
    exchanges: exchanges.filter(({ name }) => isKept('exchange', name)),
    queues: queues.filter(({ name }) => isKept('queue', name)),
    bindings: bindings.filter(
      (binding) =>
        isKept('exchange', binding.source) &&
        isKept(binding.destinationType, binding.destination) &&
        !actions.some((action) => action.do === 'unbind' && isDeepStrictEqual(action.binding, binding)),
    ),
  };
}

/** Says whether a button strikes at another actor just after this one's message, which it cannot do for a program's. */
function isTimedBy(name: string, { actions, isTrial }: Move): boolean {
  const sent = actions.findIndex((action) => action.do === 'send' && actorOf(action) === name);
  const strikes = (action: Action): boolean => action.do === 'stage' && (actorOf(action) ?? name) !== name;
  return !isTrial && sent >= 0 && actions.slice(sent).some(strikes);
}

function caveatOf(actor: Actor, moves: readonly Move[], drafts: readonly Draft[]): Caveat | null {
  if (!drafts.some((draft) => draft.do === 'run')) return 'idle';
  if (actor.kind === 'consumer' && actor.onFailure === 'crash' && actor.failOn !== undefined) return 'crash';
  return moves.some((move) => isTimedBy(actor.name, move)) ? 'timed' : null;
}

/** Finds the programs with which the learner plays this actor's part in the solution, and what to do in which order. */
export function stepPlan(scene: Scene, actor: Actor, moves: readonly Move[]): StepPlan {
  const drafts = actor.kind === 'producer' ? producerPlan(actor, moves) : consumerPlan(actor, moves, scene);
  const runs: Run[] = [];
  // Each run of a program counts its messages from 1, so one program serves for sends that differ only in that.
  const gist = (run: Run): unknown => ({ ...run, script: run.script?.map((action) => ({ ...action, first: 0 })) });
  const instructions = drafts.slice(0, drafts.findLastIndex((draft) => draft.do !== 'wait') + 1).map((draft) => {
    if (draft.do !== 'run') return draft;
    const found = runs.findIndex((run) => isDeepStrictEqual(gist(run), gist(draft.run)));
    return { do: draft.do, program: found < 0 ? runs.push(draft.run) - 1 : found };
  });
  if (runs.length === 0) runs.push({ actor });
  const actions = moves.flatMap((move) => move.actions);
  const make = programMaker(scene);
  const own = runs.map(({ firstAnswer, ...run }) => ({ ...make(run.actor, run.script), firstAnswer }));
  const others = { ...scene, actors: scene.actors.filter(({ name }) => name !== actor.name) };
  const programs = [...own, ...programsOf(others, ({ name }) => sendsOf(name, moves), make)].map((program) => ({
    ...program,
    topology: lasting(program.topology, actions),
  }));
  return { programs, instructions, caveat: caveatOf(actor, moves, drafts) };
}
