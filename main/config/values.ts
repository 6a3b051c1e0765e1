import { isIP } from 'node:net';
import type { Address } from '#broker';

/** Says what is wrong with a value. Whoever catches it knows the file and the line. */
export class ValueError extends Error {}

const expected = (what: string, text: string): ValueError => new ValueError(`expected ${what}, but got "${text}"`);

export function integer(text: string, min: number, max = Number.MAX_SAFE_INTEGER): number {
  const value = Number(text);
  if (/^-?\d+$/.test(text) && value >= min && value <= max) return value;
  throw expected(
    `a whole number ${max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`}`,
    text,
  );
}

export const port = (text: string): number => integer(text, 0, 65_535);

export function decimal(text: string, max = Infinity): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= max) return Number(text);
  throw expected(`a number such as 0.6${max === Infinity ? '' : `, at most ${max}`}`, text);
}

export function oneOf<const T extends string>(text: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
  if (choice === undefined) throw expected(choices.join(' or '), text);
  return choice;
}

export function flag(text: string): boolean {
  if (/^(on|off)$/i.test(text)) return text.toLowerCase() === 'on';
  return oneOf(text, ['true', 'false']) === 'true';
}

/** In RabbitMQ `MB` is a power of ten, while `M`, `Mi` and `MiB` are powers of two. */
export function bytes(text: string): number {
  const [, amount, prefix = '', suffix = ''] = /^(\d+(?:\.\d+)?)\s*([kmgtp]?)(ib|i|b|)$/.exec(text.toLowerCase()) ?? [];
  if (amount === undefined) throw expected('a size such as 50000000, 512MiB or 2GB', text);
  return Math.round(Number(amount) * (suffix === 'b' ? 1000 : 1024) ** ['', 'k', 'm', 'g', 't', 'p'].indexOf(prefix));
}

/** Some keys take `KB` for 1024 bytes. */
export const binaryBytes = (text: string): number => bytes(text.replace(/([kmgtp])b$/i, '$1'));

const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
  f: 1_209_600_000,
};

/** It takes `1h30m`, or a number of milliseconds. */
export function durationMs(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  const parts = [...text.toLowerCase().matchAll(/(\d+(?:\.\d+)?)(ms|[smhdwf])/gy)];
  if (text === '' || parts.map(([part]) => part).join('').length !== text.length) {
    throw expected('a time such as 500ms, 30s or 1h30m', text);
  }
  return Math.round(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0));
}

export function host(text: string): string {
  const bare = text.replace(/^\[(.*)\]$/, '$1').toLowerCase();
  if (bare === 'localhost') return '127.0.0.1';
  if (isIP(bare)) return bare;
  throw expected('an IP address such as 127.0.0.1 or 0.0.0.0', text);
}

export function hostName(text: string): string {
  if (isIP(text) || /^\w[\w.-]{0,252}$/.test(text)) return text.toLowerCase();
  throw expected('a host name such as rabbitmq or laptop.local', text);
}

/** It takes `5672`, `192.168.1.9:5672`, `::1:5672` or `[::1]:5672`. */
export function address(text: string): Address {
  if (/^(local|unix):/i.test(text)) throw expected('a port such as 5672, since Warren has no Unix socket', text);
  const colon = text.lastIndexOf(':');
  return colon < 0 ? { port: port(text) } : { host: host(text.slice(0, colon)), port: port(text.slice(colon + 1)) };
}

export function name(text: string): string {
  if (text === '' || Buffer.byteLength(text) > 255) throw new ValueError('expected a name of 1 to 255 bytes');
  return text;
}
