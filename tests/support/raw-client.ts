import { once } from 'node:events';
import { connect } from 'node:net';
import { ByteWriter, tableFromJson } from '../../broker/fields/index.ts';
import {
  decodeMethod,
  FRAME_END,
  FRAME_METHOD,
  FrameParser,
  PROTOCOL_HEADER,
  writeFramePrefix,
  writeHeaderFrame,
  writeMethodFrame,
} from '../../broker/protocols/amqp091/codec/index.ts';

function encoded(write) {
  const writer = new ByteWriter();
  write(writer);
  return writer.view();
}

export const methodFrame = (channel, name, fields = {}) =>
  encoded((writer) => writeMethodFrame(writer, channel, name, fields));

export const headerFrame = (channel, size, properties = Buffer.alloc(2)) =>
  encoded((writer) => writeHeaderFrame(writer, channel, size, properties, 0, properties.length));

export const frame = (type, channel, payload) =>
  encoded((writer) => {
    writeFramePrefix(writer, type, channel, payload.length);
    writer.append(payload);
    writer.u8(FRAME_END);
  });

/** A socket that sends whatever it is told to, and collects the methods that come back. */
export async function dial(port) {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true }).on('error', () => undefined);
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const methods = [];
  let wake = () => undefined;
  const collect = (type, _, bytes, start, end) => {
    if (type === FRAME_METHOD) methods.push(decodeMethod(bytes, start, end));
    return true;
  };
  const parser = new FrameParser({ frame: collect }, Infinity);
  socket.on('close', () => wake());
  socket.on('data', (chunk) => {
    parser.push(chunk);
    parser.run();
    wake();
  });
  await once(socket, 'connect');
  const client = {
    socket,
    closed,
    write: (...frames) => socket.write(Buffer.concat(frames)),
    /** The next method, or undefined once the socket has closed. */
    async next() {
      while (methods.length === 0 && !socket.destroyed) await new Promise((resolve) => (wake = resolve));
      return methods.shift();
    },
    call(channel, name, fields) {
      client.write(methodFrame(channel, name, fields));
      return client.next();
    },
  };
  return client;
}

/** Logs in, with the user's name for a password, and opens channel 1. `client.opened` is the answer to `connection.open`. */
export async function rawClient(port, { heartbeat = 0, capabilities = {}, vhost = '/', user = 'guest' } = {}) {
  const client = await dial(port);
  client.write(PROTOCOL_HEADER);
  await client.next();
  const login = {
    mechanism: 'PLAIN',
    response: Buffer.from(`\0${user}\0${user}`),
    clientProperties: tableFromJson({ capabilities }),
  };
  const tune = await client.call(0, 'connection.start-ok', login);
  client.write(methodFrame(0, 'connection.tune-ok', { ...tune, heartbeat }));
  client.opened = await client.call(0, 'connection.open', { virtualHost: vhost });
  if (client.opened.name === 'connection.open-ok') await client.call(1, 'channel.open');
  return client;
}
