import { EMPTY_TABLE } from '../../../fields/index.ts';
import { type Call, checkNoLineBreak, checkNotReserved, nameIn, readBody } from './request.ts';

export const exchangeRequests = {
  'PUT /exchanges/*'({ session, segment, body, respond }: Call): void {
    const { vhost, declarations } = session;
    const defaults = { type: 'direct', durable: true, auto_delete: false, internal: false, arguments: EMPTY_TABLE };
    const { auto_delete: autoDelete, ...asked } = readBody(body, 'exchange property', defaults);
    const name = nameIn(segment);
    checkNoLineBreak(name);
    if (!vhost.exchanges.has(name)) checkNotReserved({ kind: 'exchange', name, vhost });
    declarations.declareExchange({ exchange: name, passive: false, autoDelete, ...asked }, () => respond(204));
  },

  'DELETE /exchanges/*'({ session: { vhost, declarations }, segment, respond }: Call): void {
    const name = nameIn(segment);
    checkNoLineBreak(name);
    checkNotReserved({ kind: 'exchange', name, vhost });
    declarations.deleteExchange({ exchange: name, ifUnused: false }, () => respond(204));
  },
};
