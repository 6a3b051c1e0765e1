import { asSession, type Client, hasMarks, marksOf, type Observer, type Session } from '../../core/index.ts';
import type { Scopes } from '../scope.ts';
import { Holdings } from './holdings.ts';

/** Finds each traced message's parent as it is published. It must follow the tracer, which makes the message's record. */
export function linking(scopes: Scopes): Observer {
  const byClient = new WeakMap<Client, Holdings>();
  let turn = 0;
  let isTurnEnding = false;

  /** No client can answer a delivery before the code that made it has returned. */
  function currentTurn(): number {
    if (!isTurnEnding) queueMicrotask(endTurn);
    isTurnEnding = true;
    return turn;
  }

  function endTurn(): void {
    turn++;
    isTurnEnding = false;
  }

  function holdingsOf({ client, vhost }: Session): Holdings {
    let holdings = byClient.get(client);
    if (!holdings) byClient.set(client, (holdings = new Holdings(client, scopes.of(vhost).history)));
    return holdings;
  }

  return {
    published({ vhost, requester, editedId }, message) {
      const { history, untraced } = scopes.of(vhost);
      if (!history.records.has(message.traceId)) return;
      const session = requester.session && asSession(requester.session);
      const marks = marksOf(message);
      const { flows } = history;
      flows.countUntraced(untraced);
      const mayHoldOne = session && holdingsOf(session).published(message);
      // Most messages have nothing that could tie them to another.
      if (!hasMarks(marks) && !mayHoldOne) flows.lastId = message.traceId;
      else
        flows.add(
          message.traceId,
          message,
          session && holdingsOf(session).sender(session, message, currentTurn()),
          marks,
        );
      if (editedId !== 0 && history.records.has(editedId)) flows.linkEdit(message.traceId, editedId);
    },

    delivered(_, entry, autoAck) {
      const session = entry.session && asSession(entry.session);
      if (session) holdingsOf(session).delivered(session, entry, autoAck, currentTurn());
    },

    settled(queue, entry) {
      if (entry.session) holdingsOf(asSession(entry.session)).settled(entry, currentTurn(), queue.vhost.clock.wall());
    },
  };
}
