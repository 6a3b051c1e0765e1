import { Client, type IFrame, StompConfig, StompHeaders } from '@stomp/stompjs';
import { WebSocket } from 'ws';
import { urlHost } from '#broker/contract';
import { stompSubscriptions } from '../../contract/index.ts';
import { ActorError } from '../failure.ts';
import type { Dial } from './speaker.ts';

const headersOf = (headers: Record<string, string>): StompHeaders => Object.assign(new StompHeaders(), headers);

const told = ({ headers: { message = 'ERROR' }, body }: IFrame): ActorError =>
  new ActorError({ cause: 'told', reply: `ERROR ${message}` }, `the broker answered ERROR: ${body}`);

/** This is stompjs over a WebSocket, as a web page has it. */
export const dial: Dial = async ({ actor, endpoint, port, vhost, end }) => {
  const url = `ws://${urlHost(endpoint.host)}:${port}/ws`;
  const socket = new WebSocket(url, 'v12.stomp');
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  /** An ERROR names no receipt, so it is taken as the answer to the oldest frame that waits for one. */
  const waiting = new Set<(error?: Error) => void>();
  let receipts = 0;

  socket.on('error', end).on('close', () => {
    end();
    for (const answer of waiting) answer(new Error('the connection was closed'));
  });
  const client = new Client(
    Object.assign(new StompConfig(), {
      webSocketFactory: () => socket,
      connectHeaders: {
        login: endpoint.username,
        passcode: endpoint.password,
        host: vhost,
        connection_name: actor.name,
        warren_actor: actor.name,
      },
      heartbeatOutgoing: actor.heartbeatSeconds * 1000,
      heartbeatIncoming: 0,
      reconnectDelay: 0,
      onStompError(frame: IFrame): void {
        const [oldest = end] = waiting;
        oldest(told(frame));
      },
    }),
  );

  function answered(ask: (answer: () => void) => void): Promise<Error | undefined> {
    return new Promise((resolve) => {
      const answer = (error?: Error): void => {
        waiting.delete(answer);
        resolve(error);
      };
      waiting.add(answer);
      ask(() => answer());
    });
  }

  const withReceipt = (send: (receipt: string) => void): Promise<Error | undefined> =>
    answered((answer) => {
      client.watchForReceipt(String(++receipts), answer);
      send(String(receipts));
    });

  const refusal = await answered((answer) => {
    client.onConnect = answer;
    client.activate();
  });
  if (refusal) {
    socket.terminate();
    throw refusal;
  }

  return {
    async publish(destination, binaryBody, { persistent, contentType }) {
      const headers = {
        ...(persistent && { persistent: 'true' }),
        ...(contentType && { 'content-type': contentType }),
      };
      const error = await withReceipt((receipt) =>
        client.publish({ destination, binaryBody, headers: headersOf({ ...headers, receipt }) }),
      );
      return error === undefined;
    },
    // Every SEND has been waited for by its receipt.
    flush: () => Promise.resolve(),
    async subscribe(consumer, receive) {
      for (const { destination, headers } of stompSubscriptions(consumer)) {
        const error = await withReceipt((receipt) =>
          client.subscribe(
            destination,
            (message) =>
              receive({
                key: message.headers.destination ?? '',
                content: Buffer.from(message.binaryBody),
                redelivered: message.headers.redelivered === 'true',
                settle: (how) =>
                  how === 'ack' ? message.ack() : message.nack(headersOf({ requeue: String(how === 'requeue') })),
              }),
            headersOf({ ...headers, receipt }),
          ),
        );
        if (error) throw error;
      }
    },
    close: () => Promise.all([client.deactivate(), closed]),
    drop: () => socket.terminate(),
    freeze() {
      socket.send = () => undefined;
    },
  };
};
