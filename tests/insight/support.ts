import { Hono } from 'hono';
import { expect, onTestFinished, vi } from 'vitest';
import { applyEvents, stateOf } from '#broker/contract';
import { FULL_PERMISSION, hashPassword } from '../../broker/core/index.ts';
import { createInsight } from '../../broker/insight/index.ts';
import { errorHandler } from '../../broker/management/index.ts';
import { test as base } from '../support/broker.ts';

export { bodies, collect, drain } from '../support/broker.ts';

/** Insight on a test broker. Its routes are called in process, as a user who has logged in. */
export async function attach(broker) {
  const { log, users } = broker.core;
  const alerts = [];
  const insight = createInsight({ broker: broker.core, log, onFinding: (finding) => alerts.push(finding) });
  const app = new Hono()
    .use((c, next) => (c.set('user', c.env.user), next()))
    .route('/', await insight.loadRoutes())
    .onError(errorHandler(log));

  const as = (name) => {
    const user = users.get(name);
    const request = (method, path, body?) =>
      app.request(`/warren/${path}`, { method, body: JSON.stringify(body) }, { user });
    async function api(method, path, body?) {
      const response = await request(method, path, body);
      const text = await response.text();
      if (!response.ok) throw new Error(`${response.status} ${JSON.parse(text).reason}`);
      return text ? JSON.parse(text) : undefined;
    }
    /** Follows the feed as the studio does. */
    function watch(vhost = '/') {
      const feed = {
        state: undefined,
        events: [],
        messages: [],
        ofType: (type) => feed.events.filter((event) => event.type === type),
      };
      insight.subscribe(user, vhost, (message) => {
        feed.messages.push(message);
        if (message.type === 'snapshot') feed.state = stateOf(message.snapshot);
        if (message.type !== 'batch') return;
        feed.events.push(...message.events);
        feed.state = applyEvents(feed.state, message.events);
      });
      return feed;
    }
    return { request, api, get: (path) => api('GET', path), watch };
  };

  /** A user with the `management` tag, whose password is their name. */
  function addUser(name, permission?) {
    const user = users.put(name, { credential: hashPassword(name), tags: ['management'] });
    if (permission) users.setPermission(user, '/', { ...FULL_PERMISSION, ...permission });
    return as(name);
  }

  return { ...insight, ...as('guest'), addUser, alerts };
}

export const test = base.extend({
  async insight({ broker }, use) {
    const insight = await attach(broker);
    await use(insight);
    insight.stop();
    expect(broker.logged.filter(({ err }) => err)).toEqual([]);
  },
  /** A confirm channel of a client named `app`, opened once insight is watching. */
  async channel({ broker, insight }, use) {
    expect(insight).toBeDefined();
    await use(await broker.channel({ confirm: true, clientProperties: { connection_name: 'app' } }));
  },
});

/** Publishes, and resolves when the broker has confirmed it either way. */
export function send(channel, exchange, key, body: string | Buffer = 'hello', options = {}) {
  return new Promise((resolve) => channel.publish(exchange, key, Buffer.from(body), options, resolve));
}

/** More than a second's tracing, with the sampler's clock stopped so that a slow machine sends them all in that second. */
export async function flood(channel, exchange, key, count = 24_000) {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  for (let sent = 0; sent < count; sent++) channel.publish(exchange, key, Buffer.from('flood'));
  await channel.waitForConfirms().finally(() => clock.mockRestore());
}

/** Stops the wall clock, this far ahead of now, for the rest of the test. */
export function stopClock(aheadMs) {
  const time = Date.now() + aheadMs;
  const spy = vi.spyOn(Date, 'now').mockReturnValue(time);
  onTestFinished(() => spy.mockRestore());
}
