import type { ApiBinding, ApiExchange, ApiQueue } from '#broker/contract';
import type { ActorList } from '#tutorials/contract';
import { api, path, reasonOf } from '../api/index.ts';
import { t } from '../i18n/index.ts';
import { commandActor } from '../live/actors.svelte.ts';
import {
  bind,
  bindingSpecOf,
  declare,
  deleteObject,
  exchangeSpecOf,
  kindOf,
  objectPath,
  type BindingSpec,
  type ObjectKind,
  type Spec,
} from './topology.ts';

/** All that a deletion takes with it and that can be made again. */
export interface Remains {
  objects: Spec[];
  bindings: BindingSpec[];
}

async function bindingsOf(
  vhost: string,
  kind: ObjectKind,
  name: string,
  end: 'source' | 'destination',
): Promise<BindingSpec[]> {
  const url = `${objectPath(vhost, kind, name)}/bindings${kind === 'queue' ? '' : `/${end}`}`;
  return (await api.get<ApiBinding[]>(url)).map(bindingSpecOf).filter(({ source }) => source !== '');
}

/** An auto-delete exchange goes with its last binding, and takes with it the bindings that feed it. */
export async function remainsOfBindings(vhost: string, bindings: readonly BindingSpec[]): Promise<Remains> {
  const exchanges = await api.get<ApiExchange[]>(path`/api/exchanges/${vhost}`, {
    columns: 'name,type,durable,auto_delete,internal,arguments',
  });
  const fleeting = new Map(exchanges.filter((exchange) => exchange.auto_delete).map((found) => [found.name, found]));
  const remains: Remains = { objects: [], bindings: [...bindings] };
  for (const { source } of remains.bindings) {
    const exchange = fleeting.get(source);
    if (!exchange) continue;
    fleeting.delete(source);
    remains.objects.push(exchangeSpecOf(exchange));
    for (const feeding of await bindingsOf(vhost, 'exchange', source, 'destination')) remains.bindings.push(feeding);
  }
  return remains;
}

/** Only its owner may bind an exclusive queue, so those bindings are left out. */
async function outgoingBindings(vhost: string, exchange: string): Promise<BindingSpec[]> {
  const queues = await api.get<ApiQueue[]>(path`/api/queues/${vhost}`, { columns: 'name,exclusive' });
  const locked = new Set(queues.filter(({ exclusive }) => exclusive).map(({ name }) => name));
  return (await bindingsOf(vhost, 'exchange', exchange, 'source')).filter(
    ({ destination, destinationKind }) => destinationKind === 'exchange' || !locked.has(destination),
  );
}

/** To be read before the object is deleted. Restoring it declares the object as `spec`. */
export async function remainsOf(vhost: string, spec: Spec): Promise<Remains> {
  const [kind, { name }] = [kindOf(spec), spec];
  const { objects, bindings } = await remainsOfBindings(vhost, await bindingsOf(vhost, kind, name, 'destination'));
  return {
    objects: [spec, ...objects.filter((other) => kind === 'queue' || other.name !== name)],
    bindings: kind === 'queue' ? bindings : bindings.concat(await outgoingBindings(vhost, name)),
  };
}

/** Deleting a queue cancelled its consumers, and deleting an exchange unbound its subscribers. The built-in ones start over. */
async function resubscribe(vhost: string, spec: Spec): Promise<void> {
  const { actors } = await api.get<ActorList>(path`/api/warren/actors/${vhost}`);
  for (const { actor } of actors) {
    if (actor.kind !== 'consumer' || !actor.running) continue;
    if (spec.name !== (kindOf(spec) === 'queue' ? actor.queue : actor.subscribe?.exchange)) continue;
    await commandActor(vhost, actor.name, { type: 'stop' });
    await commandActor(vhost, actor.name, { type: 'start' });
  }
}

/** One binding that cannot be made, because its other end has gone say, does not cost the rest. */
export async function restore(vhost: string, { objects, bindings }: Remains, deleted?: Spec): Promise<void> {
  for (const spec of objects) await declare(vhost, spec);
  const failures: unknown[] = [];
  for (const binding of bindings) await bind(vhost, binding).catch((error: unknown) => failures.push(error));
  if (deleted) await resubscribe(vhost, deleted);
  if (failures.length > 0)
    throw new Error(t('build.unrestored', { bindings: failures.length, reason: reasonOf(failures[0]) }));
}

/** AMQP cannot change a declaration, so the object is deleted and declared again with its bindings. */
export async function redeclare(vhost: string, spec: Spec): Promise<void> {
  const kind = kindOf(spec);
  // A trial under another name comes first, so that a refused setting costs no messages.
  const trial = `${Array.from(spec.name).slice(0, 50).join('')}.trial-${Date.now()}`;
  await declare(vhost, { ...spec, name: trial }).catch((cause: unknown) => {
    throw new Error(reasonOf(cause).split(trial).join(spec.name), { cause });
  });
  await deleteObject(vhost, kind, trial);

  const remains = await remainsOf(vhost, spec);
  await deleteObject(vhost, kind, spec.name);
  await restore(vhost, remains, spec);
}
