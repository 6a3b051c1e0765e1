import type { Duplex } from 'node:stream';

export interface StompTerms {
  size: number;
  /** Each SEND asks for a receipt, and each MESSAGE is acked by itself. */
  isAcknowledged: boolean;
  isPersistent?: boolean;
  /** With this, every message has a `correlation-id` of its own, so that no two frames begin alike. */
  isVaried?: boolean;
}

const DESTINATION = '/queue/bench';
const PREFETCH = 200;
const BATCH_BYTES = 128 * 1024;
/** A body starts with its number, in this many digits. */
const DIGITS = 10;

function headerIn(frame: string, name: string): string {
  const start = frame.indexOf(name) + name.length;
  return frame.slice(start, frame.indexOf('\n', start));
}

/** One STOMP 1.2 connection, which sends numbered messages or receives them, and checks each body and receipt. */
export class StompClient {
  sent = 0;
  receipted = 0;
  received = 0;
  isReady = false;
  onIdle: () => void = () => undefined;
  readonly socket: Duplex;
  readonly failure: Promise<never>;
  readonly #terms: StompTerms;
  readonly #filling: string;
  /** These receipts came ahead of some that have not. */
  readonly #ahead = new Set<number>();
  #unread = '';
  #acks = '';
  #fail: (error: Error) => void = () => undefined;

  constructor(socket: Duplex, terms: StompTerms, role: 'sender' | 'subscriber') {
    this.#terms = terms;
    this.#filling = 'z'.repeat(terms.size - DIGITS);
    this.failure = new Promise((_, reject) => (this.#fail = reject));
    this.failure.catch(() => undefined);
    this.socket = socket.setEncoding('latin1');
    this.socket.on('error', this.#fail).on('close', () => this.#fail(new Error('the broker closed the connection')));
    this.socket.on('data', (text: string) => this.#read(text));
    const acking = terms.isAcknowledged ? `ack:client-individual\nprefetch-count:${PREFETCH}\n` : '';
    const request =
      role === 'sender' ? 'BEGIN\ntransaction:unused\n' : `SUBSCRIBE\nid:0\ndestination:${DESTINATION}\n${acking}`;
    this.socket.write(`CONNECT\naccept-version:1.2\n\n\0${request}receipt:ready\n\n\0`);
  }

  /** Sends at least one message and at most `most`. */
  send(most: number): Promise<unknown> {
    const { size, isAcknowledged, isPersistent, isVaried } = this.#terms;
    const head = `SEND\ndestination:${DESTINATION}\ncontent-length:${size}\n${isPersistent ? 'persistent:true\n' : ''}`;
    let frames = '';
    for (let left = most; left > 0 && frames.length < BATCH_BYTES; left--) {
      const number = String(++this.sent);
      const own = (isAcknowledged ? `receipt:${number}\n` : '') + (isVaried ? `correlation-id:${number}\n` : '');
      frames += `${head}${own}\n${number.padStart(DIGITS, '0')}${this.#filling}\0`;
    }
    return new Promise((resolve) => this.socket.write(frames, 'latin1', resolve));
  }

  #read(text: string): void {
    const frames = (this.#unread + text).split('\0');
    this.#unread = frames.pop() ?? '';
    for (const frame of frames) {
      const start = frame.startsWith('\n') ? 1 : 0;
      if (frame.startsWith('MESSAGE', start)) this.#message(frame);
      else if (frame.startsWith('RECEIPT', start)) this.#receipt(headerIn(frame, '\nreceipt-id:'));
      else if (!frame.startsWith('CONNECTED', start)) this.#fail(new Error(`the broker sent ${frame}`));
    }
    if (this.#acks !== '') this.socket.write(this.#acks, 'latin1');
    this.#acks = '';
    this.onIdle();
  }

  #message(frame: string): void {
    const bodyAt = frame.indexOf('\n\n') + 2;
    const isWhole = frame.slice(bodyAt + DIGITS) === this.#filling;
    if (Number(frame.slice(bodyAt, bodyAt + DIGITS)) !== ++this.received || !isWhole)
      this.#fail(new Error(`message ${this.received} is missing, out of order or damaged`));
    if (this.#terms.isAcknowledged) this.#acks += `ACK\nid:${headerIn(frame, '\nack:')}\n\n\0`;
  }

  #receipt(id: string): void {
    if (id === 'ready') this.isReady = true;
    else if (Number(id) === this.receipted + 1) this.receipted++;
    else this.#ahead.add(Number(id));
    while (this.#ahead.size > 0 && this.#ahead.delete(this.receipted + 1)) this.receipted++;
  }
}
