import { checkAccess } from '../../access/permissions.ts';
import type { Message } from '../../message/message.ts';
import { ROUTED, STORED } from '../../message/outcome.ts';
import type { Stream } from '../../queue/stream.ts';
import { findRoute, type Route } from '../../topology/routes/route.ts';
import type { Session } from '../session.ts';

/**
 * Appends a client's messages to one stream. It needs the right to write to the stream itself, and none on the default
 * exchange, whose route it borrows. Each message and each repeat takes the number of one of the session's confirms.
 */
export class StreamPublisher {
  readonly id: number;
  readonly stream: Stream;
  /** With a name, a publishing id that is no higher than an earlier one's is a repeat. */
  readonly reference: string;
  readonly counts = { published: 0, confirmed: 0, errored: 0 };
  readonly #session: Session;
  readonly #route: Route;
  #checkedVersion = -1;

  constructor(session: Session, id: number, stream: Stream, reference: string) {
    this.id = id;
    this.stream = stream;
    this.reference = reference;
    this.#session = session;
    this.#route = findRoute(session.vhost.defaultExchange, stream.name, { flags: 0, properties: {} });
  }

  /** Throws if its user has lost the right to write. Call it before each batch. */
  check(): void {
    const { vhost, publisher } = this.#session;
    if (this.#checkedVersion !== vhost.version) checkAccess(publisher.requester, 'write', this.stream);
    this.#checkedVersion = vhost.version;
  }

  /** A repeat is dropped, and confirmed once the message that it repeats is on disk. Returns whether this is one. */
  dropsRepeat(publishingId: bigint): boolean {
    const highest = this.stream.tracking.sequences.get(this.reference)?.publishingId;
    if (highest === undefined || publishingId > highest) return false;
    const { publishing, client } = this.#session;
    publishing.confirms?.record(ROUTED | STORED, 0);
    client.broker.observer.repeatDropped?.(this.#session, this, publishingId, highest);
    return true;
  }

  /** A message whose note has a publishing id comes with that id. */
  append(message: Message, publishingId?: bigint): void {
    const outcome = this.#session.publishing.publishAlong(this.#route, message);
    if (publishingId !== undefined && outcome & STORED)
      this.stream.tracking.noteSequence(this.reference, publishingId, this.stream.nextOffset - 1);
  }
}
