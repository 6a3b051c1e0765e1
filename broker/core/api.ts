import type { ChurnStat } from '../contract/management/resources.ts';
import type { User } from './access/users.ts';

/** This counts what has come and gone since the broker started, under RabbitMQ's names. */
export interface Churn {
  counts: Record<ChurnStat, number>;
  logins: Record<'amqp091' | 'http', Record<'succeeded' | 'failed', number>>;
}

/** The Hono environment of every HTTP route: the server has logged the user in. */
export interface ApiEnv {
  Variables: { user: User };
}
