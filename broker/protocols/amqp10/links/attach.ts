import { compositeOf, RECEIVE_SECOND, ROLE_SENDER, SEND_SETTLED } from '../codec/index.ts';
import { notImplemented, Violation } from '../errors.ts';
import { attachManagement, MANAGEMENT_ADDRESS } from '../management/links.ts';
import { ConsumingLink, OUTCOMES } from './consuming-link.ts';
import type { Attach, LinkHost } from './link.ts';
import { PublishingLink } from './publishing-link.ts';

/** Makes the link that the client asks for and answers it, or throws before it has answered. */
export function attach(host: LinkHost, asked: Attach): void {
  const [from, to] = [compositeOf(asked.source), compositeOf(asked.target)];
  if (to?.kind === 'coordinator') throw notImplemented('Transactions not supported');
  if (asked.unsettled?.length || asked.incompleteUnsettled) throw notImplemented('Link recovery not supported');
  if (asked.rcvSettleMode === RECEIVE_SECOND && asked.sndSettleMode !== SEND_SETTLED)
    throw notImplemented('rcv-settle-mode second not supported');
  const source = from?.kind === 'source' ? from.fields : undefined;
  const target = to?.kind === 'target' ? to.fields : undefined;
  const unknown = source?.outcomes?.filter((outcome) => !OUTCOMES.includes(outcome)) ?? [];
  if (unknown.length > 0) throw notImplemented(`Outcomes not supported: ${unknown.join(', ')}`);
  const isSender = asked.role === ROLE_SENDER;
  const node = isSender ? target : source;
  if (!node) throw new Violation('link', 'invalid-field', `Attach refused: ${isSender ? 'target' : 'source'}_required`);
  if (node.address === MANAGEMENT_ADDRESS) attachManagement(host, asked, node);
  else if (isSender) PublishingLink.attach(host, asked, node);
  else ConsumingLink.attach(host, asked, node);
}
