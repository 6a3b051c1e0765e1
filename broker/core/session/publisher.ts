import { badRequest, type Properties, Refusal, type Text } from '../../fields/index.ts';
import { describe, refusalAbout } from '../access/names.ts';
import { checkAccess, checkTopicAccess } from '../access/permissions.ts';
import { intercepted } from '../message/interceptors.ts';
import { EXTRA_KEYS, extraKeys, Message } from '../message/message.ts';
import { REFUSED, ROUTED } from '../message/outcome.ts';
import type { Exchange } from '../topology/exchange.ts';
import { tracePublish } from '../topology/routes/firehose.ts';
import { findRoute, follow, type Route } from '../topology/routes/route.ts';
import type { Vhost, VhostObserver } from '../topology/vhost.ts';
import { Admission } from './admission.ts';
import type { Requester } from '../queue/client-refs.ts';

/** A message's bytes are not the observer's to keep. All but `published` come for every message, and must be cheap. */
export interface PublishHooks {
  /** This follows routing, and returns the id to trace the message by (below 2^32), or 0. */
  sample(publisher: Publisher, message: Message, route: Route): number;
  /** Tells whether the messages that follow an untraced one may go in a batch, which is not sampled. */
  allowsBatches(publisher: Publisher): boolean;
  batched(publisher: Publisher, count: number): void;
  /** This comes for a traced message alone, before any queue has it. */
  published(publisher: Publisher, message: Message, route: Route, mandatory: boolean): void;
  /** This follows `published`, when no queue and no delayed exchange took it. */
  unroutable(publisher: Publisher, message: Message, route: Route, returned: boolean): void;
}

/**
 * The way in for one session's messages, or one HTTP request's. It remembers the last exchange and route, and uses
 * them again until the address or the vhost's `version` changes.
 */
export class Publisher {
  readonly vhost: Vhost;
  readonly requester: Requester;
  /** It counts the messages that it has sent to each exchange, by name. */
  readonly sent = new Map<string, { published: number }>();
  /** These reached no queue. */
  readonly unroutable = { returned: 0, dropped: 0 };
  /** The observer keeps its sampling state here. */
  sampling: unknown;
  /** What it sends is an edited copy of the traced message with this id, unless that is 0. */
  editedId = 0;
  /** It may take queues off each route that is found. Aim again when its answers change. */
  narrow: ((route: Route) => void) | undefined;
  readonly #admission: Admission;
  #exchangeName = '';
  #routingKey = '';
  #version = -1;
  #exchange: Exchange | undefined;
  #route: Route | undefined;
  #talliedExchange: Exchange | undefined;
  #tally = { published: 0 };

  constructor(vhost: Vhost, requester: Requester) {
    this.vhost = vhost;
    this.requester = requester;
    this.#admission = new Admission(requester);
  }

  /** Sets the address of the messages that follow. */
  aim(exchange: string, routingKey: string): void {
    if (exchange !== this.#exchangeName) this.#exchange = undefined;
    this.#exchangeName = exchange;
    this.#routingKey = routingKey;
    this.#route = undefined;
  }

  /** Throws if nothing may be published to the exchange that it is aimed at. */
  checkAim(): void {
    this.#findExchange();
  }

  checkSize(bodySize: number): void {
    const limit = this.vhost.broker.settings.maxMessageSize;
    if (bodySize <= limit) return;
    throw new Refusal('PRECONDITION_FAILED', `message size ${bodySize} is larger than configured max size ${limit}`, {
      rule: 'message-size',
      value: bodySize,
    });
  }

  /** Throws if the message is refused. Pass what it returns to `route`, at once. */
  admit(message: Message): Message {
    if (!this.#exchange || this.#version !== this.vhost.version) this.#findExchange();
    const admitted = this.#admission.admit(message);
    const { settings } = this.vhost.broker;
    return settings.interceptors ? intercepted(admitted, settings.interceptors, settings.nodeName) : admitted;
  }

  route(message: Message): Route {
    if (this.#route && !(message.flags & EXTRA_KEYS)) return this.#route;
    const exchange = this.#exchange as Exchange;
    if (exchange.type === 'topic' && this.requester.user?.topicPermissions.size) {
      for (const key of [this.#routingKey, ...extraKeys(message)])
        checkTopicAccess(this.requester, 'write', exchange, key);
    }
    const route = findRoute(exchange, this.#routingKey, message);
    this.narrow?.(route);
    if (route.reusable) this.#route = route;
    return route;
  }

  /** Returns `ROUTED`, `STORED` and `REFUSED` as bits. Returning a mandatory message is left to the caller. */
  send(message: Message, route: Route, mandatory: boolean): number {
    const { vhost } = this;
    const observer: VhostObserver & Partial<PublishHooks> = vhost.observer;
    if (route.exchange !== this.#talliedExchange) this.#switchTally(route.exchange);
    this.#tally.published++;
    vhost.counts.published++;
    message.traceId = observer.sample?.(this, message, route) ?? 0;
    if (message.traceId !== 0) observer.published?.(this, message, route, mandatory);
    if (vhost.tracing) tracePublish(this.requester, message, route);
    const outcome = follow(route, message, this, mandatory);
    if (outcome & ROUTED) return outcome;
    if (mandatory || !route.delayLines) {
      const fate = mandatory ? 'returned' : 'dropped';
      vhost.counts[fate]++;
      this.unroutable[fate]++;
    }
    if (!route.delayLines) observer.unroutable?.(this, message, route, mandatory);
    return outcome;
  }

  /** Sends many untraced messages that are packed as one, along a route that leads straight to a stream. */
  sendBatch(batch: Message, route: Route, count: number): number {
    const { exchange, hops } = route;
    if (exchange !== this.#talliedExchange) this.#switchTally(exchange);
    this.#tally.published += count;
    this.vhost.counts.published += count;
    const observer: VhostObserver & Partial<PublishHooks> = this.vhost.observer;
    observer.batched?.(this, count);
    // `follow` counts the batch as one.
    for (const name of ['received', 'routed', 'copies'] as const) exchange.counts[name] += count - 1;
    for (const binding of hops[0]?.matched ?? []) binding.matched += count - 1;
    return follow(route, batch, this);
  }

  /** Makes a message for `admit`, within the limits that frames would have set. */
  compose(exchange: string, routingKey: Text, properties: Properties, body: Buffer): Message {
    this.checkSize(body.length);
    const composed = Message.compose(exchange, routingKey, properties, body);
    const { frameMax } = this.vhost.broker.settings;
    if (composed.propertiesEnd > frameMax)
      throw badRequest(`the properties are larger than the frame size of ${frameMax} bytes`);
    return composed;
  }

  /** Takes all the steps at once, for callers that have no frames. Await `vhost.synced()` before calling it stored. */
  publish(
    exchange: string,
    routingKey: Text,
    properties: Properties,
    body: Buffer,
  ): { routed: boolean; refused: boolean; traceId: number } {
    this.vhost.checkRunning();
    this.aim(exchange, routingKey.toString());
    const message = this.admit(this.compose(exchange, routingKey, properties, body));
    const outcome = this.send(message, this.route(message), false);
    return { routed: (outcome & ROUTED) !== 0, refused: (outcome & REFUSED) !== 0, traceId: message.traceId };
  }

  #findExchange(): void {
    const { vhost } = this;
    const name = this.#exchangeName;
    this.#exchange = this.#route = undefined;
    checkAccess(this.requester, 'write', { kind: 'exchange', name, vhost });
    const exchange = vhost.exchange(name);
    if (exchange.internal) {
      const text = `cannot publish to internal ${describe(exchange)}`;
      throw refusalAbout(exchange, 'ACCESS_REFUSED', 'internal-exchange', text);
    }
    this.#exchange = exchange;
    this.#version = vhost.version;
  }

  #switchTally(exchange: Exchange): void {
    this.#talliedExchange = exchange;
    this.#tally = this.sent.get(exchange.name) ?? { published: 0 };
    this.sent.set(exchange.name, this.#tally);
    // A long-lived session may publish to any number of exchanges that come and go.
    if (this.sent.size <= 2 * this.vhost.exchanges.size) return;
    for (const name of this.sent.keys()) if (!this.vhost.exchanges.has(name)) this.sent.delete(name);
  }
}
