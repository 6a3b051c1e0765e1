import type { z } from 'zod';
import {
  SCENE_VERSION,
  sceneSchema,
  type consumerSchema,
  type producerSchema,
  type Scene,
  type SceneInput,
  type Table,
} from '../contract/index.ts';

type Item<List extends keyof Omit<SceneInput, 'version' | 'positions'>> = {
  list: List;
  item: NonNullable<SceneInput[List]>[number];
};

/** One thing in a scene. */
export type Part = Item<'exchanges'> | Item<'queues'> | Item<'bindings'> | Item<'actors'>;

export type ProducerSettings = Omit<z.input<typeof producerSchema>, 'kind' | 'name'>;
export type ConsumerSettings = Omit<z.input<typeof consumerSchema>, 'kind' | 'name'>;

export function exchange(name: string, type: string, table: Table = {}): Part {
  return { list: 'exchanges', item: { name, type, arguments: table } };
}

export function queue(name: string, table: Table = {}, flags: { durable?: boolean } = {}): Part {
  return { list: 'queues', item: { name, arguments: table, ...flags } };
}

export function bind(source: string, destination: string, routingKey = '', table: Table = {}): Part {
  return { list: 'bindings', item: { source, destination, routingKey, arguments: table } };
}

export function producer(
  name: string,
  exchangeName: string,
  routingKey: string,
  settings: ProducerSettings = {},
): Part {
  return {
    list: 'actors',
    item: { kind: 'producer', name, exchange: exchangeName, routingKeys: [routingKey], ...settings },
  };
}

export function consumer(name: string, queueName: string, settings: ConsumerSettings = {}): Part {
  return { list: 'actors', item: { kind: 'consumer', name, queue: queueName, ...settings } };
}

/** A consumer with a temporary queue of its own. */
export function subscriber(name: string, exchangeName: string, settings: ConsumerSettings = {}): Part {
  return consumer(name, '', { subscribe: { exchange: exchangeName }, ...settings });
}

/** The arguments of a queue that dead-letters straight to another queue. */
export function deadLetterTo(queueName: string): Table {
  return { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': queueName };
}

/** A later part takes the place of an earlier one of the same name, so a step can say only what it changes. */
export function sceneOf(parts: readonly Part[]): Scene {
  const unique = [
    ...new Map(parts.map((part) => ['name' in part.item ? part.list + part.item.name : part, part])).values(),
  ];
  const items = (name: Part['list']): unknown[] => unique.filter(({ list }) => list === name).map(({ item }) => item);
  return sceneSchema.parse({
    version: SCENE_VERSION,
    exchanges: items('exchanges'),
    queues: items('queues'),
    bindings: items('bindings'),
    actors: items('actors'),
  });
}

/** A restart takes this transient queue away, which shows the learner that there has been one. */
export const restartWitness = queue('scratch', {}, { durable: false });

/** Makes the bodies `Order 1`, `Order 2` and so on. */
export function numbered(noun: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${noun} ${index + 1}`);
}

/** Java's ObjectOutputStream writes this for a `com.example.Order` whose id is 42 and whose item is "tea". */
export const JAVA_ORDER = {
  body: 'rO0ABXNyABFjb20uZXhhbXBsZS5PcmRlcgAAAAAAAAABAgACSQACaWRMAARpdGVtdAASTGphdmEvbGFuZy9TdHJpbmc7eHAAAAAqdAADdGVh',
  bodyEncoding: 'base64',
  contentType: 'application/x-java-serialized-object',
} as const;
export const JSON_ORDER = { body: '{"id":42,"item":"tea"}', contentType: 'application/json' };
