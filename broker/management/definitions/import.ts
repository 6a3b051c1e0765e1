import { ApiError, type ImportReport } from '../../contract/index.ts';
import {
  bind,
  type Broker,
  BROKER_ITSELF,
  declareExchange,
  declareQueue,
  unbind,
  type Vhost,
  paced,
} from '../../core/index.ts';
import { DefinitionsFile } from './file.ts';
import { planPermission, planTopicPermission, planUser, planVhost } from './plan-access.ts';
import { planGlobalParameter, planParameter, planPolicy } from './plan-policies.ts';
import { planBinding, planExchange, planQueue } from './plan-topology.ts';
import { Plan, type VhostPlan } from './plan.ts';

/** Up to this many new objects are made in one turn, which the store keeps whole through a crash. More would hold up clients. */
const ONE_TURN_OBJECTS = 2000;

export interface ImportOptions {
  /** Puts everything into this vhost, and takes no users or vhosts. */
  into?: string;
  /** Changes nothing. */
  preview?: boolean;
}

async function planOf(broker: Broker, file: DefinitionsFile, into: string | undefined): Promise<Plan> {
  const plan = new Plan(broker, into);
  for (const name of file.unknownSections) plan.leaveOut({ kind: 'section', name, why: 'unknown-section' });
  if (into === undefined) {
    await file.each('vhosts', (item) => planVhost(plan, item));
    await file.each('users', (item) => planUser(plan, item));
    await file.each('permissions', (item) => planPermission(plan, item));
    await file.each('topic_permissions', (item) => planTopicPermission(plan, item));
  } else {
    const skip = (kind: string, name: string): void => plan.leaveOut({ kind, name, why: 'whole-broker-only' });
    await file.each('users', ({ name }) => skip('user', name));
    await file.each('permissions', ({ user }) => skip('permission', user));
    await file.each('topic_permissions', ({ user }) => skip('topic permission', user));
  }
  await file.each('exchanges', (item) => planExchange(plan, item));
  await file.each('queues', (item) => planQueue(plan, item));
  await file.each('bindings', (item) => planBinding(plan, item));
  await file.each('policies', (item) => planPolicy(plan, item));
  await file.each('parameters', (item) => planParameter(plan, item));
  await file.each('global_parameters', (item) => planGlobalParameter(plan, item));
  for (const vhost of plan.vhosts.values()) checkQueueLimit(vhost);
  return plan;
}

function checkQueueLimit({ name, options, existing, queues }: VhostPlan): void {
  const limit = options.limits['max-queues'] ?? -1;
  if (limit >= 0 && queues.size > 0 && queues.size + (existing?.queues.size ?? 0) > limit) {
    throw new ApiError(400, `${queues.size} more queues would pass the limit of ${limit} in vhost '${name}'`);
  }
}

type Undo = () => unknown;

/** Makes the new objects one by one, yielding the way to take each back. What a client has made meanwhile is not ours to undo. */
function* creations(vhost: Vhost, plan: VhostPlan): Generator<Undo> {
  const { topology } = vhost;
  for (const definition of plan.exchanges.values()) {
    if (vhost.exchanges.has(definition.name)) continue;
    const exchange = declareExchange(vhost, BROKER_ITSELF, definition);
    yield () =>
      vhost.exchanges.get(exchange.name) === exchange && topology.removeExchange(exchange, 'deleted', BROKER_ITSELF);
  }
  for (const definition of plan.queues.values()) {
    if (vhost.queues.has(definition.name)) continue;
    const queue = declareQueue(vhost, BROKER_ITSELF, { ...definition, exclusive: false });
    yield () => topology.removeQueue(queue, 'deleted', BROKER_ITSELF);
  }
  for (const declaration of plan.bindings.values()) {
    bind(vhost, BROKER_ITSELF, declaration);
    yield () => unbind(vhost, BROKER_ITSELF, declaration);
  }
}

function* steps({ broker, vhosts }: Plan, newVhosts: string[]): Generator<Undo> {
  for (const plan of vhosts.values()) {
    const before = broker.vhosts.get(plan.name)?.options;
    const vhost = broker.putVhost(plan.name, plan.changes);
    if (before) yield () => broker.putVhost(plan.name, before);
    else newVhosts.push(plan.name);
    yield* creations(vhost, plan);
  }
}

/** Everything was checked, so this fails only if the broker changes under it; it then takes back what it did. */
async function carryOut(plan: Plan): Promise<void> {
  const { broker, report } = plan;
  const undos: Undo[] = [];
  const newVhosts: string[] = [];
  const size = Object.values(report.counts).reduce((sum, { created }) => sum + created, 0);
  try {
    if (size > ONE_TURN_OBJECTS) await paced(steps(plan, newVhosts), (undo) => undos.push(undo));
    else for (const undo of steps(plan, newVhosts)) undos.push(undo);
    for (const step of plan.finalSteps) step();
  } catch (error) {
    await paced(undos.reverse(), (undo) => {
      try {
        undo();
      } catch (failure) {
        broker.log.warn({ err: failure }, 'A part of a failed import could not be taken back');
      }
    });
    for (const name of newVhosts) if (broker.vhosts.has(name)) await broker.deleteVhost(name);
    throw error;
  }
  await broker.synced();
}

/** Imports a definitions file of Warren or of RabbitMQ 3 or 4. All of it is checked before anything changes. */
export async function importDefinitions(
  broker: Broker,
  content: Uint8Array | string,
  { into, preview }: ImportOptions = {},
): Promise<ImportReport> {
  const plan = await planOf(broker, new DefinitionsFile(content), into);
  if (!preview) await carryOut(plan);
  return plan.report;
}
