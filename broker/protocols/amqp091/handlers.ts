import type { Method, MethodName } from './codec/index.ts';
import type { Channel } from './channel.ts';

/** What some of a channel's methods do. A handler refuses by throwing a `Refusal`, before it changes anything. */
export type Handlers = { [N in MethodName]?: (channel: Channel, method: Method<N>) => void };
