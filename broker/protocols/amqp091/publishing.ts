import { isReplyAddress, type Message, REFUSED, type Route, ROUTED, withDeliveryHeaders } from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';
import { beginMethodFrame, endFrame, type Method, methodId } from './codec/index.ts';
import type { Channel } from './channel.ts';

const BASIC_RETURN = methodId('basic.return');
const NO_ROUTE = 312;

/** What a channel does with a whole message: route it, hold it for a commit, return it, confirm it. */
export class Publishing {
  readonly #channel: Channel;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  publish(raw: Message, { mandatory, immediate }: Method<'basic.publish'>): void {
    if (immediate) throw new Refusal('NOT_IMPLEMENTED', 'immediate=true', { rule: 'immediate' });
    const { publisher, confirms, transaction, vhost, connection } = this.#channel;
    const message = publisher.admit(raw);
    const route = publisher.route(message);
    connection.input.spend(route.reusable ? route.queues.length + route.hops.length : Infinity);
    if (transaction) return transaction.publish(message, route, mandatory);
    if (confirms && vhost.faults.nackNext > 0) {
      vhost.faults.nackNext--;
      vhost.observer.controlsChanged?.(vhost);
      return confirms.record(REFUSED, 0);
    }
    const outcome = this.send(message, route, mandatory);
    confirms?.record(outcome, message.traceId);
  }

  send(message: Message, route: Route, asked: boolean): number {
    // RabbitMQ holds a reply routed by its address alone, so one whose caller has gone is never returned.
    const mandatory = asked && !(route.exchange.name === '' && isReplyAddress(route.routingKey));
    const outcome = this.#channel.publisher.send(message, route, mandatory);
    if (mandatory && !(outcome & ROUTED) && !this.#channel.closed) this.#giveBack(withDeliveryHeaders(message));
    return outcome;
  }

  #giveBack(message: Message): void {
    const { number, connection } = this.#channel;
    const writer = connection.output.begin();
    const sizeAt = beginMethodFrame(writer, number);
    writer.u32(BASIC_RETURN);
    writer.u16(NO_ROUTE);
    writer.shortText('NO_ROUTE');
    writer.copy(message.bytes, message.addressStart, message.addressEnd);
    endFrame(writer, sizeAt);
    connection.output.content(number, message);
  }
}
