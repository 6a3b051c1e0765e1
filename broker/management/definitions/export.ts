import type { Definition } from '../../contract/index.ts';
import {
  type Broker,
  type BrokerNode,
  clusterName,
  globalParameters,
  mapInSlices,
  type Queue,
  RABBITMQ_VERSION,
  type Vhost,
} from '../../core/index.ts';
import { PRODUCT_NAME } from '../node/overview.ts';
import { jsonArray } from '../replies/json.ts';
import { byName } from '../replies/order.ts';
import { bindingDefinition } from '../topology/bindings.ts';
import { declarationOf } from '../topology/exchanges.ts';
import { type Parameter, parametersOf } from '../topology/parameters.ts';
import { policiesOf } from '../topology/policies.ts';
import { metadataOf } from '../topology/vhosts.ts';
import { permissionsOf, topicPermissionsOf } from '../users/permissions.ts';
import { userView } from '../users/users.ts';

export interface VhostContents {
  parameters: Parameter[];
  policies: Definition<'policies'>[];
  exchanges: Definition<'exchanges'>[];
  queues: Definition<'queues'>[];
  bindings: Definition<'bindings'>[];
}

export const isBuiltIn = (name: string): boolean => name === '' || name.startsWith('amq.');

/** An exclusive queue goes with its connection, and no import may use a server-made name. */
export const isExportable = (queue: Queue): boolean => !queue.owner && !isBuiltIn(queue.name);

/** The objects are gathered in one go, so that the file is consistent however long it takes to write. */
export async function contentsOf(vhosts: Vhost[]): Promise<VhostContents> {
  const exchanges = vhosts.flatMap((vhost) => byName(vhost.exchanges.values()));
  const queues = vhosts.flatMap((vhost) => byName(vhost.queues.values())).filter(isExportable);
  const declared = exchanges.filter(({ name }) => !isBuiltIn(name));
  const bindings = exchanges
    .flatMap((exchange) => [...exchange.bindings.values()])
    .filter(({ destination }) => destination.kind === 'exchange' || isExportable(destination));
  return {
    parameters: vhosts.flatMap(parametersOf),
    policies: vhosts.flatMap((vhost) => policiesOf(vhost, 'policy')),
    exchanges: await mapInSlices(declared, (exchange) => ({ ...declarationOf(exchange), internal: exchange.internal })),
    queues: await mapInSlices(queues, declarationOf),
    bindings: await mapInSlices(bindings, bindingDefinition),
  };
}

export function vhostDefinition(vhost: Vhost): object {
  const { description, tags, limits } = vhost.options;
  return { name: vhost.name, description, tags, limits, metadata: metadataOf(vhost) };
}

export function versionsOf(broker: BrokerNode): object {
  return {
    rabbit_version: RABBITMQ_VERSION,
    rabbitmq_version: RABBITMQ_VERSION,
    product_name: PRODUCT_NAME,
    product_version: broker.settings.version,
  };
}

export async function definitionsJson(
  head: object,
  contents: VhostContents,
  view = (item: object): object => item,
): Promise<Buffer[]> {
  const pieces: Buffer[][] = [[Buffer.from(JSON.stringify(head).slice(0, -1))]];
  for (const [section, items] of Object.entries(contents) as [string, object[]][]) {
    pieces.push([Buffer.from(`,"${section}":`)], await jsonArray(items, view));
  }
  return [...pieces.flat(), Buffer.from('}')];
}

export async function exportBroker(broker: Broker): Promise<Buffer[]> {
  const users = byName(broker.users.list());
  const vhosts = byName(broker.vhosts.values());
  const head = {
    ...versionsOf(broker),
    rabbitmq_definition_format: 'cluster',
    users: users.map(userView),
    vhosts: vhosts.map(vhostDefinition),
    permissions: users.flatMap(permissionsOf),
    topic_permissions: users.flatMap(topicPermissionsOf),
    original_cluster_name: clusterName(broker),
    global_parameters: byName(globalParameters(broker)),
  };
  return definitionsJson(head, await contentsOf(vhosts));
}

/** Its items name no vhost, so that the file can go into any. */
export async function exportVhost(vhost: Vhost): Promise<Buffer[]> {
  const head = {
    ...versionsOf(vhost.broker),
    rabbitmq_definition_format: 'single_virtual_host',
    original_vhost_name: vhost.name,
    description: vhost.options.description,
    metadata: metadataOf(vhost),
    limits: vhost.options.limits,
  };
  return definitionsJson(head, await contentsOf([vhost]), (item) => ({ ...item, vhost: undefined }));
}
