import type { Json } from '../../fields/index.ts';
import { checkShortText } from '../access/names.ts';
import type { BrokerNode } from './vhost.ts';

const SECTION = 'global-parameters';
/** Each new connection reads the name, so it is kept apart from however many others there are. */
const NAME_SECTION = 'cluster-name';

const sectionOf = (name: string): string => (name === 'cluster_name' ? NAME_SECTION : SECTION);

/** A value that people keep on the broker as a whole. Only `cluster_name` and `cluster_tags` mean anything to it. */
export interface GlobalParameter {
  name: string;
  value: Json;
}

export function globalParameters({ store }: BrokerNode): GlobalParameter[] {
  return [NAME_SECTION, SECTION].flatMap((section) => store.definitions.values(section) as GlobalParameter[]);
}

export function globalParameter({ store }: BrokerNode, name: string): GlobalParameter | undefined {
  return (store.definitions.values(sectionOf(name)) as GlobalParameter[]).find((parameter) => parameter.name === name);
}

export function checkGlobalParameter({ name, value }: GlobalParameter): void {
  checkShortText('parameter name', name);
  // It goes to every client in the first frame, which must be small.
  if (name === 'cluster_name')
    checkShortText('cluster name', typeof value === 'string' ? value : JSON.stringify(value));
}

export function putGlobalParameter({ store }: BrokerNode, parameter: GlobalParameter): void {
  checkGlobalParameter(parameter);
  store.definitions.put(sectionOf(parameter.name), parameter.name, parameter);
}

export function deleteGlobalParameter({ store }: BrokerNode, name: string): void {
  store.definitions.delete(sectionOf(name), name);
}

/** As in RabbitMQ, it is the node's name until someone sets another. */
export function clusterName(broker: BrokerNode): string {
  const name = globalParameter(broker, 'cluster_name')?.value;
  return typeof name === 'string' ? name : broker.settings.nodeName;
}
