import { isReplyAddress, notFound, REPLY_TO } from '../access/names.ts';
import type { Queue } from '../queue/queue.ts';
import { bind, declareExchange, deleteExchange, inspectExchange, unbind } from '../topology/exchange-operations.ts';
import { declareQueue, deleteQueue, inspectQueue, purgeQueue } from '../topology/queue-operations.ts';
import type { Requests } from './request.ts';
import type { Session } from './session.ts';

interface QueueFigures {
  queue: string;
  messageCount: number;
  consumerCount: number;
}

/** RabbitMQ counts none of a stream's consumers here, nor those that stand by on a quorum queue. */
export function consumerCountOf({ type, consumers, settings }: Queue): number {
  if (type === 'stream') return 0;
  return type === 'quorum' && settings.singleActiveConsumer ? Math.min(1, consumers.size) : consumers.size;
}

/** A session's changes to topology. Each calls `done` once it is safe on disk, and with no `done` does not wait for that. */
export class Declarations {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Returns the queue's name, which may have been generated. */
  declareQueue(asked: Requests['declare-queue'], done?: (figures: QueueFigures) => void): string {
    const session = this.#session;
    const { queue: name, passive } = asked;
    return session.carryOut({ action: 'declare-queue', ...asked }, (vhost, requester) => {
      if (name.startsWith(REPLY_TO)) {
        // Clients declare the reply-to address to learn whether it is supported, or whether a caller is still there.
        if (name !== REPLY_TO && !vhost.replyQueues.has(name)) throw notFound({ kind: 'queue', name, vhost });
        done?.({ queue: name, messageCount: 0, consumerCount: 1 });
        return name;
      }
      const queue = passive ? inspectQueue(vhost, requester, name) : declareQueue(vhost, requester, { ...asked, name });
      const figures = { queue: queue.name, messageCount: queue.ready, consumerCount: consumerCountOf(queue) };
      session.answerChange(!passive && vhost.definitions.isUnsynced(queue), done && (() => done(figures)));
      return queue.name;
    });
  }

  deleteQueue(asked: Requests['delete-queue'], done?: (figures: { messageCount: number }) => void): void {
    const session = this.#session;
    const messageCount = session.carryOut({ action: 'delete-queue', ...asked }, (vhost, requester) =>
      deleteQueue(vhost, requester, asked.queue, asked),
    );
    session.answerChange(true, done && (() => done({ messageCount })));
  }

  /** It waits even with no `done`, so that what the session publishes next is not purged. */
  purge(queue: string, done?: (figures: { messageCount: number }) => void): void {
    const session = this.#session;
    session.carryOut({ action: 'purge', queue }, (vhost, requester) => {
      if (isReplyAddress(queue)) return done?.({ messageCount: 0 });
      purgeQueue(vhost, requester, queue).then(
        session.hold((messageCount: number) => done?.({ messageCount })),
        (error: unknown) => session.sink.failed(error),
      );
    });
  }

  declareExchange(asked: Requests['declare-exchange'], done?: () => void): void {
    const session = this.#session;
    const { exchange: name, passive } = asked;
    const exchange = session.carryOut({ action: 'declare-exchange', ...asked }, (vhost, requester) =>
      passive ? inspectExchange(vhost, requester, name) : declareExchange(vhost, requester, { ...asked, name }),
    );
    session.answerChange(!passive && session.vhost.definitions.isUnsynced(exchange), done);
  }

  deleteExchange(asked: Requests['delete-exchange'], done?: () => void): void {
    const session = this.#session;
    session.carryOut({ action: 'delete-exchange', ...asked }, (vhost, requester) =>
      deleteExchange(vhost, requester, asked.exchange, asked),
    );
    session.answerChange(true, done);
  }

  bind(asked: Requests['bind'], done?: () => void): void {
    const session = this.#session;
    const binding = session.carryOut({ action: 'bind', ...asked }, (vhost, requester) => bind(vhost, requester, asked));
    session.answerChange(session.vhost.definitions.isUnsynced(binding), done);
  }

  unbind(asked: Requests['unbind'], done?: () => void): void {
    const session = this.#session;
    session.carryOut({ action: 'unbind', ...asked }, (vhost, requester) => unbind(vhost, requester, asked));
    session.answerChange(true, done);
  }
}
