import type { Actor, Consumer, Endpoint, Producer } from '../../contract/index.ts';
import type { Settlement } from '../../runner/actions.ts';
import type { Lines } from '../source.ts';

/** A program reaches the broker here. */
export type Address = Pick<Endpoint, 'host' | 'ports' | 'username' | 'password'> & { vhost: string };

/** Another protocol's calls, in JavaScript with top-level `await`. `key` and `body` are expressions. */
export interface SpokenCalls {
  install: string;
  imports: Lines;
  connect(actor: Actor, address: Address): Lines;
  publish(producer: Producer, key: string, body: string): Lines;
  subscribe(consumer: Consumer): Lines;
  /** Only a protocol whose lesson settles by hand needs this. */
  settle?(settlement: Settlement): Lines;
  close: Lines;
}
