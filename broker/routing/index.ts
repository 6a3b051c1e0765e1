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

export { headerTest } from './headers.ts';
export type { Destination, Matcher, Rule } from './matcher.ts';
export { topicWords } from './topic.ts';

export type RoutingType = (typeof ROUTING_TYPES)[number];

/** Throws if the exchange's arguments do not suit its type. */
export function createMatcher<R extends Rule>(type: RoutingType, exchangeArguments: Table): Matcher<R> {
  switch (type) {
    case 'direct':
      return new DirectMatcher();
    case 'fanout':
      return new FanoutMatcher();
    case 'topic':
      return new TopicMatcher();
    case 'headers':
      return new HeadersMatcher();
    case 'x-consistent-hash':
      return new ConsistentHashMatcher(exchangeArguments);
    case 'x-modulus-hash':
      return new ModulusHashMatcher();
    case 'x-local-random':
      return new LocalRandomMatcher();
  }
}
