import { isDeepStrictEqual } from 'node:util';
import { ApiError, type Definition, DESTINATION_KINDS, hasRole, type ImportReport } from '../../contract/index.ts';
import {
  addAll,
  type Broker,
  checkRoomFor,
  checkRoomForVhost,
  globalParameters,
  eachInSlices,
  mapInSlices,
  type User,
} from '../../core/index.ts';
import { checkAdministratorRemains } from '../users/administrators.ts';
import { DefinitionsFile } from './file.ts';
import {
  algorithmOf,
  planPermission,
  planTopicPermission,
  planUser,
  planVhost,
  planVhostSettings,
} from './plan-access.ts';
import { planGlobalParameter, planParameter, planPolicy } from './plan-policies.ts';
import { planBinding, planExchange, planQueue } from './plan-topology.ts';
import { Plan, type VhostPlan } from './plan.ts';

export interface ImportOptions {
  /** Puts everything into this vhost, and takes no users or other vhosts. */
  into?: string;
  /** Changes nothing. */
  preview?: boolean;
  /** It is absent when the broker itself imports. */
  caller?: User;
  /** It is part of a start, which a full disk must not hold up. */
  starting?: boolean;
}

async function planWholeBroker(plan: Plan, file: DefinitionsFile): Promise<void> {
  const algorithm = algorithmOf(file.rabbitVersion);
  await file.each('vhosts', (item) => planVhost(plan, item));
  await file.each('users', (item) => planUser(plan, item, algorithm));
  await file.each('permissions', (item) => planPermission(plan, item));
  await file.each('topic_permissions', (item) => planTopicPermission(plan, item));
}

async function planOneVhost(plan: Plan, file: DefinitionsFile): Promise<void> {
  const skip = (kind: string, name: string): void => plan.leaveOut({ kind, name, why: 'whole-broker-only' });
  const listed: Definition<'vhosts'>[] = [];
  await file.each('vhosts', (item) => listed.push(item));
  if (listed.length > 1) for (const { name } of listed) skip('vhost', name);
  else planVhostSettings(plan, plan.vhostOf({}), listed[0] ?? file.ownVhost);
  await file.each('users', ({ name }) => skip('user', name));
  await file.each('permissions', ({ user }) => skip('permission', user));
  await file.each('topic_permissions', ({ user }) => skip('topic permission', user));
}

async function planOf(broker: Broker, file: DefinitionsFile, into: string | undefined): Promise<Plan> {
  const plan = new Plan(broker, into);
  for (const name of file.unknownSections) plan.leaveOut({ kind: 'section', name, why: 'unknown-section' });
  await (into === undefined ? planWholeBroker : planOneVhost)(plan, file);
  await file.each('exchanges', (item) => planExchange(plan, item));
  await file.each('queues', (item) => planQueue(plan, item));
  await file.each('bindings', (item) => planBinding(plan, item));
  await file.each('policies', (item) => planPolicy(plan, item));
  await file.each('parameters', (item) => planParameter(plan, item));
  const known = new Map(globalParameters(broker).map(({ name, value }) => [name, value]));
  await file.each('global_parameters', (item) => planGlobalParameter(plan, item, known.get(item.name)));
  await eachInSlices(plan.vhosts.values(), (vhost) => {
    checkQueueLimit(vhost);
    const current = vhost.existing?.options;
    const isSame = isDeepStrictEqual(current, { ...current, ...vhost.changes });
    if (vhost.isListed || !isSame) plan.count('vhosts', current !== undefined, isSame);
  });
  checkNodeLimits(plan);
  return plan;
}

/** Asks, for each kind, whether there would be room for the last one. */
function checkNodeLimits({ broker, vhosts }: Plan): void {
  const plans = [...vhosts.values()];
  const newVhosts = plans.filter(({ existing }) => !existing);
  const lastVhost = newVhosts.at(-1);
  if (lastVhost) checkRoomForVhost(broker, lastVhost.name, newVhosts.length - 1);
  for (const kind of DESTINATION_KINDS) {
    const vhost = plans.findLast((plan) => plan[`${kind}s`].size > 0);
    const name = [...(vhost?.[`${kind}s`].keys() ?? [])].at(-1);
    const count = plans.reduce((sum, plan) => sum + plan[`${kind}s`].size, 0);
    if (vhost && name !== undefined) checkRoomFor(broker, { kind, name, vhost }, count - 1);
  }
}

/** A limit that the file brings may be lower than its own queues, as it may in the vhost that the file came from. */
function checkQueueLimit({ name, changes, options, existing, queues }: VhostPlan): void {
  const limit = changes.limits ? -1 : (options.limits['max-queues'] ?? -1);
  if (limit >= 0 && queues.size > 0 && queues.size + (existing?.queues.size ?? 0) > limit) {
    throw new ApiError(400, `${queues.size} more queues would pass the limit of ${limit} in vhost '${name}'`);
  }
}

async function checkLogins({ broker, users, report }: Plan, caller: User | undefined): Promise<void> {
  if (!caller) return;
  const logins = await mapInSlices(users, ([name, { credential, tags }]) => {
    const current = broker.users.get(name) as User;
    return [name, { ...current, ...credential, tags: tags ?? current.tags }] as const;
  });
  const changed = new Map(logins);
  checkAdministratorRemains(broker, caller, changed);
  const own = changed.get(caller.name);
  report.endsOwnLogin = own !== undefined && (own.passwordHash !== caller.passwordHash || !hasRole(own, 'management'));
}

/** Imports a definitions file of Warren or of RabbitMQ, whole or not at all. Imports take turns. */
export async function importDefinitions(
  broker: Broker,
  content: Uint8Array | string,
  { into, preview, caller, starting }: ImportOptions = {},
): Promise<ImportReport> {
  const file = new DefinitionsFile(content);
  const report = await broker.whileVhostsStay(async () => {
    const plan = await planOf(broker, file, into);
    await checkLogins(plan, caller);
    const trimmed = await addAll(broker, await mapInSlices(plan.additions(), (item) => item), preview);
    return { ...plan.report, trimmed };
  });
  if (!preview) await (starting ? broker.store.definitions.attempt() : broker.synced());
  return report;
}
