import { LONG_WORK } from '../../../core/index.ts';
import {
  lookUp,
  type MessageProperties,
  noSections,
  NULL,
  readSectionCode,
  readSections,
  SECTION,
  string,
  stringOf,
  type Value,
  ValueReader,
  writeDescriptor,
  writeMapSection,
  writePropertiesSection,
  writeValue,
} from '../../../fields/amqp10/index.ts';
import { ByteWriter, unlessRefused } from '../../../fields/index.ts';
import { ACCEPTED, type Fields, ROLE_SENDER } from '../codec/index.ts';
import { Violation } from '../errors.ts';
import { queueNameOf } from '../links/addresses.ts';
import { IncomingLink } from '../links/incoming-link.ts';
import type { Attach, Link, LinkHost } from '../links/link.ts';
import { OutgoingLink } from '../links/outgoing-link.ts';
import { handleRequest } from './requests.ts';

export const MANAGEMENT_ADDRESS = '/management';
/** This is RabbitMQ's. */
const REQUEST_CREDIT = 8;
/** A client that keeps its window closed gets no credit for more requests once this many replies wait for it. */
const MOST_HELD_REPLIES = 64;

const unanswerable = (text: string): Violation => new Violation('session', 'precondition-failed', text);

/** RabbitMQ's Python client writes a null body before the properties, so the sections may come in any order. */
function readRequest(reader: ValueReader): { properties: MessageProperties; body: Value } {
  const sections = noSections();
  let body = NULL;
  for (readSections(reader, sections); !reader.done; readSections(reader, sections)) {
    if (readSectionCode(reader) === SECTION.value) body = reader.value();
    else reader.skipValue();
  }
  return { properties: sections.properties, body };
}

/** The half of a management pair that the replies go out on. */
class ReplyLink extends OutgoingLink {
  credit = 0;

  answer({ drain, echo }: Fields<'flow'>): void {
    if (drain) {
      this.count(this.credit);
      this.credit = 0;
    }
    if (drain || echo) this.sendFlow({ available: 0, drain });
  }

  reply(correlationId: Value | undefined, status: number, body: Value): void {
    const writer = new ByteWriter();
    writePropertiesSection(writer, { subject: string(String(status)), 'correlation-id': correlationId });
    writeMapSection(writer, SECTION.applicationProperties, [[string('http:response'), string('1.1')]]);
    writeDescriptor(writer, SECTION.value);
    writeValue(writer, body);
    this.credit--;
    this.count(1);
    // A reply takes its id from the same series as the deliveries do.
    this.host.outbox.send(this, this.host.session.deliveries.lastTag++ >>> 0, writer.view());
  }
}

/** The half of a management pair that the requests come in on. */
class RequestLink extends IncomingLink {
  mustWait({ bytes, position, end }: ValueReader): boolean {
    const to = unlessRefused(() => stringOf(readRequest(new ValueReader(bytes, position, end)).properties.to));
    return this.host.session.mustWaitFor(queueNameOf(to?.replace(/\/messages$/, '') ?? '') ?? '', false);
  }

  protected hasRoom(): boolean {
    return this.host.outbox.heldCount < MOST_HELD_REPLIES;
  }

  protected receive(bytes: Buffer, start: number, end: number, deliveryId: number, settled: boolean): void {
    const { host } = this;
    const replies = host.links.find((link): link is ReplyLink => link instanceof ReplyLink && link.name === this.name);
    if (!replies) throw unanswerable('received transfer on half open management link pair');
    if (replies.credit === 0) throw unanswerable('insufficient credit (0) for management link from RabbitMQ to client');
    host.session.client.stream.input.spend(LONG_WORK);
    const { properties, body } = readRequest(new ValueReader(bytes, start, end));
    const [method, target] = [stringOf(properties.subject), stringOf(properties.to)];
    if (method === undefined || target === undefined || stringOf(properties['reply-to']) !== '$me')
      throw unanswerable("a management request needs a method in 'subject', a path in 'to' and '$me' in 'reply-to'");
    if (!settled) host.outcomes.settle(deliveryId, ACCEPTED);
    handleRequest(host.session, { method, target, body }, (status, answer = NULL) => {
      try {
        if (host.links[replies.handle] === replies) replies.reply(properties['message-id'], status, answer);
      } catch (error) {
        host.fail(error, 'transfer', replies);
      }
    });
  }
}

/** The two links to `/management` are a pair because they share a name. */
export function attachManagement(host: LinkHost, asked: Attach, node: Fields<'target'>): void {
  const { name, target, properties } = asked;
  const isRequests = asked.role === ROLE_SENDER;
  if (lookUp(properties, 'paired')?.value !== true)
    throw new Violation('link', 'invalid-field', "Link property 'paired' is not set to boolean value 'true'");
  const isTwin = (link: Link | undefined): boolean =>
    link?.name === name && link instanceof (isRequests ? RequestLink : ReplyLink);
  if (host.links.some(isTwin))
    throw new Violation('link', 'precondition-failed', `received invalid attach for management link pair '${name}'`);
  if (isRequests) new RequestLink(host, asked, REQUEST_CREDIT).open(node, { properties });
  else new ReplyLink(host, asked, true).open(node, { target, properties });
}
