import type { Readable } from 'node:stream';
import type { ChannelModel } from 'amqplib';
import { CONTENT_PREFIX_BYTES, FRAME_HEADER, FrameParser } from '../protocols/amqp091/codec/index.ts';

/**
 * Collects the encoded properties of each message that a connection receives, oldest first. amqplib rounds a long and
 * reads 1.0 as 1, so they are taken from the bytes that it reads. Call this between frames, before consuming.
 */
export function tapProperties({ connection }: ChannelModel): Buffer[] {
  const received: Buffer[] = [];
  const parser = new FrameParser(
    {
      frame(type, _channel, bytes, start, end) {
        if (type === FRAME_HEADER) received.push(bytes.subarray(start + CONTENT_PREFIX_BYTES, end));
        return true;
      },
    },
    Infinity,
  );
  // amqplib listens for `readable`, so this leaves the stream paused, and hears each chunk just before amqplib does.
  (connection as unknown as { stream: Readable }).stream.on('data', (chunk: Buffer) => {
    parser.push(chunk);
    parser.run();
  });
  return received;
}
