import { createHash } from 'node:crypto';
import { type BindingDeclaration, checkBindingAccess, incomingOf, type Session } from '../../../core/index.ts';
import { list, map, string, type Value } from '../../../fields/amqp10/index.ts';
import { EMPTY_TABLE, type Table, tableKey } from '../../../fields/index.ts';
import { pairsOf } from '../tables.ts';
import { quote } from '../links/addresses.ts';
import { BadRequest, type Call, checkNoLineBreak, mapOf, nameIn, readBody } from './request.ts';

const SEGMENT = /^src=([\w.~%-]+);dst([eq])=([\w.~%-]+);key=([\w.~%-]*);args=([\w-]*)$/;

type Text = string | undefined;

/** Clients take this from a binding's `location`, and never work it out. */
const hashOf = (args: Table): string =>
  args.size === 0 ? '' : createHash('sha256').update(tableKey(args)).digest('base64url').slice(0, 12);

function declarationOf(source: Text, queue: Text, exchange: Text, key: Text, args = EMPTY_TABLE): BindingDeclaration {
  const destination = queue ?? exchange;
  if (source === undefined || destination === undefined || key === undefined)
    throw new BadRequest('a binding needs a source, a destination and a key');
  checkNoLineBreak(source);
  checkNoLineBreak(destination);
  return { source, destinationKind: queue === undefined ? 'exchange' : 'queue', destination, key, arguments: args };
}

/** Returns those with the same ends and key, whatever their arguments. */
function bindingsLike({ vhost, publisher }: Session, asked: BindingDeclaration): BindingDeclaration[] {
  checkBindingAccess(vhost, publisher.requester, asked);
  const destination = (asked.destinationKind === 'queue' ? vhost.queues : vhost.exchanges).get(asked.destination);
  return [...(destination ? incomingOf(destination) : [])]
    .filter(({ source, key }) => source.name === asked.source && key === asked.key)
    .map((binding) => ({ ...asked, arguments: binding.arguments }));
}

function bindingBody({ source, destinationKind: kind, destination, key, arguments: args }: BindingDeclaration): Value {
  const segment = `src=${quote(source)};dst${kind.charAt(0)}=${quote(destination)};key=${quote(key)};args=${hashOf(args)}`;
  return mapOf({
    source: string(source),
    [`destination_${kind}`]: string(destination),
    binding_key: string(key),
    arguments: map(pairsOf(args)),
    location: string(`/bindings/${segment}`),
  });
}

export const bindingRequests = {
  'POST /bindings'({ session, body, respond }: Call): void {
    const none = undefined as Text;
    const ends = { source: none, destination_queue: none, destination_exchange: none };
    const read = readBody(body, 'binding field', { ...ends, binding_key: none, arguments: EMPTY_TABLE });
    const asked = declarationOf(
      read.source,
      read.destination_queue,
      read.destination_exchange,
      read.binding_key,
      read.arguments,
    );
    session.declarations.bind(asked, () => respond(204));
  },

  'GET /bindings'({ session, query, respond }: Call): void {
    const [source, queue, exchange, key] = ['src', 'dstq', 'dste', 'key'].map((name) => query.get(name) ?? undefined);
    respond(200, list(bindingsLike(session, declarationOf(source, queue, exchange, key)).map(bindingBody)));
  },

  'DELETE /bindings/*'({ session, segment, respond }: Call): void {
    const [source, kind, destination, key, hash] = SEGMENT.exec(segment)?.slice(1).map(nameIn) ?? [];
    if (!kind) throw new BadRequest(`bad binding path segment '${segment}'`);
    const like = bindingsLike(session, declarationOf(source, kind === 'q' ? destination : undefined, destination, key));
    const binding = like.find((each) => hashOf(each.arguments) === hash);
    if (binding) session.declarations.unbind(binding, () => respond(204));
    else respond(204);
  },
};
