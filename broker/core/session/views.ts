import type { ChurnStat } from '../../contract/management/resources.ts';
import type { User } from '../access/users.ts';
import type { Client } from './client.ts';
import type { Session } from './session.ts';

export type ConnectionView = Client;
export type ChannelView = Session;
export type Outlet = Session;

/** What has come and gone since the broker started, under RabbitMQ's names. */
export interface Churn {
  counts: Record<ChurnStat, number>;
  logins: Record<'amqp091' | 'http', Record<'succeeded' | 'failed', number>>;
}

/** Who asks for something. With no user it is the broker itself, which may do anything. */
export interface Actor {
  readonly user: User | undefined;
  readonly connection?: ConnectionView;
  readonly channel?: ChannelView;
}

export const BROKER_ITSELF: Actor = { user: undefined };

/** The Hono environment of every HTTP route: the server has logged the user in. */
export interface ApiEnv {
  Variables: { user: User };
}
