import type { Broker } from '../core/index.ts';
import type { ClientProfiles } from './clients.ts';
import type { Coach } from './coach/index.ts';
import type { Feeds } from './feed/feeds.ts';
import type { Scopes } from './scope.ts';
import type { Wire } from './wire/wire.ts';

export interface Parts {
  broker: Broker;
  scopes: Scopes;
  profiles: ClientProfiles;
  feeds: Feeds;
  coach: Coach;
  wire: Wire;
}
