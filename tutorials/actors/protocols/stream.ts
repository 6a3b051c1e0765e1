import { connect } from 'node:net';
import type { Actor, SpeaksOf } from '../../contract/index.ts';
import { ActorError } from '../failure.ts';
import type { Dial, Received } from './speaker.ts';
import {
  blob,
  encodeMessage,
  frame,
  KEY,
  list,
  map,
  OK,
  type Part,
  position,
  readChunk,
  RESPONSE,
  text,
  whole,
} from './stream-frames.ts';

const FRAME_MAX = 2 ** 20;
/** It has one publisher and one subscription. */
const ID = whole(1, 0);
const ONE_CHUNK = whole(2, 1);

const settingsOf = ({ speaks }: Actor): SpeaksOf<'stream'> => speaks as SpeaksOf<'stream'>;

const told = (name: string, code: number): ActorError =>
  new ActorError({ cause: 'told', reply: `${name} ${code}` }, `the broker answered ${name} with the code ${code}`);

/** The stream protocol on one connection, which RabbitMQ's own clients would spread over several. */
export const dial: Dial = async ({ actor, endpoint, port, vhost, end }) => {
  const socket = connect({ host: endpoint.host, port, noDelay: true });
  const send = (key: number, part: Part, version = 1): void => {
    if (socket.writable) socket.write(frame(key, version, part));
  };
  const answers = new Map<number, (body: Buffer) => void>();
  const verdicts = new Map<bigint, (accepted: boolean) => void>();
  /** The key is that of a command which the broker sends by itself. */
  const listeners = new Map<number, (body: Buffer) => void>();
  const { name, countsOn } = settingsOf(actor);
  let lastCorrelationId = 0;
  let input = Buffer.alloc(0);

  const closed = new Promise<void>((resolve) => socket.once('close', resolve));
  const lost = closed.then(() => Promise.reject(new ActorError({ cause: 'lost' }, 'the connection was lost')));
  lost.catch(end);

  /** Resolves with what follows the correlation id in the answer. */
  function ask(key: number, part: Part): Promise<Buffer> {
    send(key, [whole(4, ++lastCorrelationId), part]);
    return Promise.race([new Promise<Buffer>((resolve) => answers.set(lastCorrelationId, resolve)), lost]);
  }

  async function demand(command: keyof typeof KEY, part: Part): Promise<Buffer> {
    const answer = await ask(KEY[command], part);
    if (answer.readUInt16BE() !== OK) throw told(command, answer.readUInt16BE());
    return answer.subarray(2);
  }

  socket.on('error', end).on('data', (chunk: Buffer) => {
    input = Buffer.concat([input, chunk]);
    for (
      let size;
      input.length >= 4 && input.length >= (size = 4 + input.readUInt32BE());
      input = input.subarray(size)
    ) {
      const [key, body] = [input.readUInt16BE(4), input.subarray(8, size)];
      if (key < RESPONSE) listeners.get(key)?.(body);
      else if (key !== (KEY.credit | RESPONSE)) {
        answers.get(body.readUInt32BE())?.(body.subarray(4));
        answers.delete(body.readUInt32BE());
      }
    }
  });

  const judge =
    (accepted: boolean, entryBytes: number) =>
    (body: Buffer): void => {
      for (let at = 5; at < body.length; at += entryBytes) {
        verdicts.get(body.readBigUInt64BE(at))?.(accepted);
        verdicts.delete(body.readBigUInt64BE(at));
      }
    };
  const stream = actor.kind === 'consumer' ? actor.queue : (actor.routingKeys[0] ?? '');
  listeners.set(KEY.confirm, judge(true, 8)).set(KEY.publishError, judge(false, 10));
  listeners.set(KEY.close, (body) => end(told('close', body.readUInt16BE(4))));
  listeners.set(KEY.metadataUpdate, () =>
    end(new ActorError({ cause: 'cancelled', queue: stream }, `'${stream}' is gone`)),
  );

  await demand('peerProperties', map({ connection_name: actor.name, warren_actor: actor.name }));
  await demand('saslHandshake', []);
  await demand('saslAuthenticate', [text('PLAIN'), blob(Buffer.from(`\0${endpoint.username}\0${endpoint.password}`))]);
  send(KEY.tune, [whole(4, FRAME_MAX), whole(4, actor.heartbeatSeconds)]);
  await demand('open', text(vhost));
  const beating =
    actor.heartbeatSeconds > 0 ? setInterval(() => send(KEY.heartbeat, []), actor.heartbeatSeconds * 1000) : undefined;
  void closed.then(() => clearInterval(beating));

  const tracked = [text(name ?? ''), text(stream)];
  if (actor.kind === 'producer') await demand('declarePublisher', [ID, tracked]);
  let lastId = countsOn ? (await demand('querySequence', tracked)).readBigUInt64BE() : 0n;
  /** What is published in one turn goes in one frame, as far as it fits, and so into one chunk. */
  let [batch, batchBytes] = [[] as Part[], 0];

  function sendBatch(): void {
    if (batch.length > 0) send(KEY.publish, [ID, list(batch)], 2);
    [batch, batchBytes] = [[], 0];
  }

  return {
    publish(_key, content, producer) {
      const { filterValues } = settingsOf(producer);
      if (batchBytes + content.length > FRAME_MAX / 2) sendBatch();
      const value = filterValues[batch.length % filterValues.length];
      if (batch.length === 0) setImmediate(sendBatch);
      batch.push([whole(8, ++lastId), value === undefined ? whole(2, 0xffff) : text(value), encodeMessage(content)]);
      batchBytes += content.length + 300;
      return new Promise((resolve) => verdicts.set(lastId, resolve));
    },
    flush: () => ask(KEY.metadata, list([])),
    async subscribe(consumer, receive) {
      const { from, singleActive, filterValues } = settingsOf(consumer);
      let start = 0n;

      async function resumption(): Promise<Part> {
        const answer = name === undefined ? undefined : await ask(KEY.queryOffset, tracked);
        start = answer?.readUInt16BE() === OK ? answer.readBigUInt64BE(2) + 1n : 0n;
        return position(start > 0n ? start : from);
      }

      listeners.set(KEY.consumerUpdate, (body) => {
        const answer = (where: Part): void =>
          send(KEY.consumerUpdate | RESPONSE, [body.subarray(0, 4), whole(2, OK), where]);
        resumption().then(answer, end);
      });
      listeners.set(KEY.deliver, (body) => {
        // A chunk comes whole, and so may begin before the offset that was asked for.
        const messages = readChunk(body.subarray(1)).filter(({ offset }) => offset >= start);
        let left = consumer.ack === 'auto' ? 0 : messages.length;
        if (left === 0) send(KEY.credit, [ID, ONE_CHUNK]);
        for (const { offset, content } of messages) {
          const settle: Received['settle'] = () => {
            if (name !== undefined) send(KEY.storeOffset, [tracked, whole(8, offset)]);
            if (--left === 0) send(KEY.credit, [ID, ONE_CHUNK]);
          };
          receive({ key: stream, content, redelivered: false, settle });
        }
      });
      const properties = {
        ...(name !== undefined && { name }),
        ...(singleActive && { 'single-active-consumer': 'true' }),
        ...Object.fromEntries(filterValues.map((value, place) => [`filter.${place}`, value])),
      };
      await demand('subscribe', [ID, text(stream), await resumption(), ONE_CHUNK, map(properties)]);
    },
    close() {
      sendBatch();
      send(KEY.close, [whole(4, 0), whole(2, OK), text('')]);
      socket.end();
      return closed;
    },
    drop: () => socket.destroy(),
    freeze: () => socket.cork(),
  };
};
