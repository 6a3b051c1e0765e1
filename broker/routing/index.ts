import type { ROUTING_TYPES } from '../contract/management/arguments.ts';
import type { Table } from '../fields/index.ts';
import { ConsistentHashMatcher } from './consistent-hash.ts';
import { DirectMatcher } from './direct.ts';
import { FanoutMatcher } from './fanout.ts';
import { HeadersMatcher } from './headers.ts';
import { LocalRandomMatcher } from './local-random.ts';
import type { Matcher, Rule } from './matcher.ts';
import { ModulusHashMatcher } from './modulus-hash.ts';
import { TopicMatcher } from './topic.ts';

export { keyTest } from './key-test.ts';
export { headerTest } from './headers.ts';
export type { Destination, Matcher, Rule } from './matcher.ts';
export { topicWords } from './topic.ts';

export type RoutingType = (typeof ROUTING_TYPES)[number];

const MATCHERS: Record<RoutingType, new <R extends Rule>(exchangeArguments: Table) => Matcher<R>> = {
  direct: DirectMatcher,
  fanout: FanoutMatcher,
  topic: TopicMatcher,
  headers: HeadersMatcher,
  'x-consistent-hash': ConsistentHashMatcher,
  'x-modulus-hash': ModulusHashMatcher,
  'x-local-random': LocalRandomMatcher,
};

/** Throws if the exchange's arguments do not suit its type. */
export function createMatcher<R extends Rule>(type: RoutingType, exchangeArguments: Table): Matcher<R> {
  return new MATCHERS[type]<R>(exchangeArguments);
}
