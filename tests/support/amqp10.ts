import { onTestFinished } from 'vitest';
import { Connection10 } from '../conformance/client/amqp10.js';

/** A session of the corpus's frame-level client, on a connection that ends with the test. */
export async function openSession(port: number, { name = 'app', open = {}, begin = {}, ...login } = {}) {
  const connection = await Connection10.dial(port);
  onTestFinished(() => connection.drop());
  await connection.open({ ...login, open: { properties: { ':connection_name': name }, ...open } });
  return connection.session(begin);
}

/** Resolves once the broker has handled all that the session has sent. */
export const roundTrip = async (session) => void (await session.request('GET', '/queues/none'));
