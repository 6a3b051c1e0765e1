import {
  bind,
  type BindingDeclaration,
  declareExchange,
  deleteExchange,
  inspectExchange,
  unbind,
} from '../../core/index.ts';
import type { Method } from './codec/index.ts';
import type { Handlers } from './handlers.ts';

function bindingOf(method: Method<'exchange.bind' | 'exchange.unbind'>): BindingDeclaration {
  const { source, destination, routingKey } = method;
  return { source, destinationKind: 'exchange', destination, key: routingKey, arguments: method.arguments };
}

export const exchangeMethods: Handlers = {
  'exchange.declare'(channel, method) {
    const { vhost, publisher } = channel;
    const { exchange: name, type, durable, autoDelete, internal, passive } = method;
    const declaration = { name, type, durable, autoDelete, internal, arguments: method.arguments };
    if (passive) inspectExchange(vhost, publisher.actor, name);
    const exchange = passive ? undefined : declareExchange(vhost, publisher.actor, declaration);
    channel.replyToChange(
      method,
      exchange !== undefined && vhost.definitions.isUnsynced(exchange),
      'exchange.declare-ok',
    );
  },

  'exchange.delete'(channel, method) {
    deleteExchange(channel.vhost, channel.publisher.actor, method.exchange, method);
    channel.replyToChange(method, true, 'exchange.delete-ok');
  },

  'exchange.bind'(channel, method) {
    const binding = bind(channel.vhost, channel.publisher.actor, bindingOf(method));
    channel.replyToChange(method, channel.vhost.definitions.isUnsynced(binding), 'exchange.bind-ok');
  },

  'exchange.unbind'(channel, method) {
    unbind(channel.vhost, channel.publisher.actor, bindingOf(method));
    channel.replyToChange(method, true, 'exchange.unbind-ok');
  },
};
