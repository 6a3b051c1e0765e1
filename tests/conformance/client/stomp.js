// A STOMP client that shares no code with Warren. It sends what it is told to, and escapes and checks nothing.
import { once } from 'node:events';
import { connect } from 'node:net';
import WebSocket from 'ws';

const WAIT_MS = 10_000;

export function frameBytes(command, headers = {}, body = '') {
  const lines = (Array.isArray(headers) ? headers : Object.entries(headers)).filter(([, value]) => value !== undefined);
  const head = `${command}\n${lines.map(([name, value]) => `${name}:${value}\n`).join('')}\n`;
  return Buffer.concat([Buffer.from(head), Buffer.from(body), Buffer.of(0)]);
}

export class StompClient {
  /** These have arrived and have not been taken. The last may be 'closed'. */
  inbox = [];
  heartBeats = 0;
  /** Over a WebSocket, each message as it came. */
  messages = [];
  #bytes = Buffer.alloc(0);
  #wake = () => undefined;
  #receipts = 0;

  /** With `subprotocols`, the port is a WebSocket's. */
  static async dial(port, { subprotocols, path = '/ws', origin } = {}) {
    const client = new StompClient();
    if (subprotocols) {
      const socket = (client.socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, subprotocols, { origin }));
      socket.on('message', (bytes, isBinary) => client.messages.push({ bytes, isBinary }) && client.#read(bytes));
      Object.assign(client, { write: (bytes) => socket.send(bytes), drop: () => socket.terminate() });
      await once(socket, 'open');
    } else {
      const socket = (client.socket = connect({ port, host: '127.0.0.1', noDelay: true }));
      socket.on('data', (bytes) => client.#read(bytes));
      Object.assign(client, { write: (bytes) => socket.write(bytes), drop: () => socket.destroy() });
      await once(socket, 'connect');
    }
    client.socket.on('error', () => undefined).on('close', () => client.#arrive('closed'));
    return client;
  }

  /** Dials and logs in. */
  static async connect(port, headers = {}, options = {}) {
    const client = await StompClient.dial(port, options);
    client.connected = await client.ask('CONNECT', { 'accept-version': '1.2', ...headers });
    return client;
  }

  send(command, headers, body) {
    this.write(frameBytes(command, headers, body));
  }

  /** Sends a frame, and returns the next that arrives. */
  ask(command, headers, body) {
    this.send(command, headers, body);
    return this.next();
  }

  /** Sends a frame that asks for a receipt. Returns 'done' for that, or else the ERROR or the close that came first. */
  async call(command, headers, body) {
    const receipt = `r${++this.#receipts}`;
    this.send(command, { ...headers, receipt }, body);
    const answer = await this.next((frame) => frame.command === 'ERROR' || frame.headers['receipt-id'] === receipt);
    return answer.command === 'RECEIPT' ? 'done' : answer;
  }

  async next(wanted = () => true) {
    const deadline = Date.now() + WAIT_MS;
    for (;;) {
      const place = this.inbox.findIndex((frame) => frame === 'closed' || wanted(frame));
      if (place >= 0) return this.inbox[place] === 'closed' ? 'closed' : this.inbox.splice(place, 1)[0];
      if (Date.now() >= deadline) return 'no reply';
      let timer;
      await new Promise((resolve) => (timer = setTimeout((this.#wake = resolve), deadline - Date.now())));
      clearTimeout(timer);
    }
  }

  async take(count) {
    const frames = [];
    while (frames.length < count) frames.push(await this.next(({ command }) => command === 'MESSAGE'));
    return frames;
  }

  /** Whether the broker still answers. */
  async state() {
    const answer = await this.call('BEGIN', { transaction: `probe${this.#receipts}` });
    return answer === 'done' ? 'open' : answer;
  }

  #arrive(frame) {
    this.inbox.push(frame);
    this.#wake();
  }

  #read(chunk) {
    for (this.#bytes = Buffer.concat([this.#bytes, chunk]); ;) {
      for (; this.#bytes[0] === 10; this.heartBeats++) this.#bytes = this.#bytes.subarray(1);
      const headEnd = this.#bytes.indexOf('\n\n');
      if (headEnd < 0) return;
      const [command, ...lines] = this.#bytes.toString('utf8', 0, headEnd).split('\n');
      const headers = {};
      for (const line of lines) headers[line.split(':')[0]] ??= line.slice(line.indexOf(':') + 1);
      const end = headEnd + 2 + Number(headers['content-length'] ?? 0);
      if (this.#bytes.length < end + 2) return;
      if (this.#bytes.readUInt16BE(end) !== 10) throw new Error(`a ${command} does not end where it should`);
      const bytes = this.#bytes.subarray(headEnd + 2, end);
      this.#bytes = this.#bytes.subarray(end + 2);
      this.#arrive(Object.defineProperty({ command, headers, body: bytes.toString() }, 'bytes', { value: bytes }));
    }
  }
}

/** Connects to the case's own vhost. */
export async function openIn(t, headers, options) {
  t.host ??= await t.vhost();
  const port = t.ports[options ? 'web-stomp' : 'stomp'];
  return t.adopt(await StompClient.connect(port, { host: t.host, ...headers }, options));
}

/** A frame without what differs between runs or brokers. */
export function shown(frame) {
  if (Array.isArray(frame)) return frame.map(shown);
  if (typeof frame === 'string') return frame;
  const text = JSON.stringify({ ...frame, headers: { ...frame.headers, server: undefined } });
  return JSON.parse(text.replace(/session-[\w-]{22}/g, 'SESSION'));
}
