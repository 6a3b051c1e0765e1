import type { ChurnStat } from '../contract/management/resources.ts';
import type { User } from './access/users.ts';

type LoginCounts = Record<'succeeded' | 'failed', number>;

/** This counts what has come and gone since the broker started, under RabbitMQ's names. */
export interface Churn {
  counts: Record<ChurnStat, number>;
  /** A protocol other than these two appears with its first login. */
  logins: Record<'amqp091' | 'http', LoginCounts> & Record<string, LoginCounts>;
}

/** The Hono environment of every HTTP route: the server has logged the user in. */
export interface ApiEnv {
  Variables: { user: User };
}
