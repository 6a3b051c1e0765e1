import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'amqplib';
import { checkRecording, type MessageHead, partsOf, type RecordingFile } from '../contract/recording/index.ts';
import { restore } from '../core/recording/captured.ts';
import { ExactPublisher } from './exact-publisher.ts';

const CONNECT_TIMEOUT_MS = 10_000;

export interface ReplayOptions {
  /** It is an AMQP URL, with the login and the vhost. */
  url: string;
  /** 1 is the pace of the recording, and infinity is at once. */
  speed: number;
  salvages: boolean;
  /** The broker must have these before anything is published. */
  exchanges: Iterable<string>;
  picks(head: MessageHead): boolean;
  onBlocked: (reason: string) => void;
  /** It ends the replay, once what was sent has been confirmed. */
  stop: AbortSignal;
}

export interface ReplayOutcome extends Readonly<ExactPublisher['counts']> {
  /** It is set if the replay was stopped, or the broker ended it or could not be reached. */
  failure?: Error;
}

/** Publishes a recording's messages in their order, on one channel, holding no more of the file than one message. */
export async function replay(file: RecordingFile, options: ReplayOptions): Promise<ReplayOutcome> {
  const clientProperties = { connection_name: 'warren replay' };
  const model = await connect(options.url, { timeout: CONNECT_TIMEOUT_MS, noDelay: true, clientProperties });
  model.on('blocked', options.onBlocked);
  const publisher = await ExactPublisher.open(model);
  const { channel, counts } = publisher;
  const signal = AbortSignal.any([publisher.signal, options.stop]);
  let first: { recordedAt: number; sentAt: number } | undefined;
  try {
    for (const exchange of options.exchanges) if (exchange !== '') await channel.checkExchange(exchange);
    await checkRecording(file, options.salvages, async ({ type, json, content }) => {
      if (type !== 'message' || !options.picks(json)) return;
      const message = restore(json.format, json.exchange, partsOf(json, content));
      first ??= { recordedAt: json.at, sentAt: performance.now() };
      const earlyMs = first.sentAt + (json.at - first.recordedAt) / options.speed - performance.now();
      if (earlyMs >= 1) await sleep(Math.min(earlyMs, 2 ** 31 - 1), undefined, { signal });
      signal.throwIfAborted();
      await publisher.publish(message, { exchange: json.exchange, routingKey: message.rawRoutingKey });
    });
    await publisher.confirmed();
    return counts;
  } catch (error) {
    if (!publisher.signal.aborted) await Promise.allSettled([publisher.confirmed()]);
    return { ...counts, failure: (signal.aborted ? signal.reason : error) as Error };
  } finally {
    // It fails only if the connection has gone already.
    await Promise.allSettled([model.close()]);
  }
}
