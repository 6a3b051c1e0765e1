import { RemoteError } from './failures.ts';

/** Addresses are stored and shown, so one that holds a password is refused rather than repeated. */
function parse(text: string, schemes: [plain: string, secure: string], example: string): URL {
  const typed = text.trim();
  const full = typed.includes('://') ? typed : `${schemes[0]}://${typed}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (!url || !schemes.includes(url.protocol.slice(0, -1)) || url.hostname === '') {
    throw new RemoteError('bad-address', { example }, { status: 400 });
  }
  if (url.username !== '' || url.password !== '') {
    throw new RemoteError('login-in-address', {}, { status: 400 });
  }
  return url;
}

/** Finds the root of a management API in whatever the browser's address bar showed. A path prefix is kept. */
export function managementUrl(text: string): string {
  const { origin, pathname } = parse(text, ['http', 'https'], 'http://localhost:15672');
  return origin + pathname.replace(/\/(api(\/.*)?|index\.html)?$/, '');
}

export interface AmqpAddress {
  protocol: string;
  hostname: string;
  port: number;
}

export function amqpAddress(text: string): AmqpAddress {
  const url = parse(text, ['amqp', 'amqps'], 'amqp://localhost:5672');
  const protocol = url.protocol.slice(0, -1);
  const port = Number(url.port || (protocol === 'amqps' ? 5671 : 5672));
  return { protocol, hostname: url.hostname.replace(/^\[|]$/g, ''), port };
}
