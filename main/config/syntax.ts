import { readFileSync } from 'node:fs';
import { StartError } from '../host/start-error.ts';

/** One `key = value` line. `place` is `FILE:LINE`. */
export interface Entry {
  key: string;
  value: string;
  place: string;
}

const LINE = /^([\w.\\/@-]+)\s*=\s*(.*)$/;
const QUOTED = /^(['"])(.*?)\1\s*(?:#.*)?$/;

export function readUserBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    throw new StartError(`${file} cannot be read: ${(cause as Error).message}`, { cause });
  }
}

/** The text of a file that the user named, without a byte order mark. */
export function readUserFile(file: string): string {
  const bytes = readUserBytes(file);
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (text.includes('\0')) throw new TypeError('NUL in text');
    return text;
  } catch (cause) {
    throw new StartError(`${file} is not UTF-8 text. Save it with the encoding UTF-8.`, { cause });
  }
}

function valueOf(raw: string, place: string, env: NodeJS.ProcessEnv): string {
  const quoted = QUOTED.exec(raw)?.[2];
  if (quoted === undefined && /^['"‘“]/.test(raw)) {
    throw new StartError(`${place}: a quoted value needs a plain ' at both ends`);
  }
  return (quoted ?? raw.replace(/\s*#.*/, '')).replace(/\$\((\w+)\)/g, (_, name: string) => {
    const value = env[name];
    if (value === undefined) throw new StartError(`${place}: the environment variable ${name} is not set`);
    return value;
  });
}

/** The settings of a `rabbitmq.conf`. As in RabbitMQ, `#` starts a comment outside quotes and a key's last line wins. */
export function parseEntries(text: string, file: string, env: NodeJS.ProcessEnv): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [index, untrimmed] of text.split(/\r\n|\r|\n/).entries()) {
    const line = untrimmed.trim();
    if (line === '' || line.startsWith('#')) continue;
    const place = `${file}:${index + 1}`;
    const [, key, raw = ''] = LINE.exec(line) ?? [];
    // The line is not quoted back, since it may hold a password.
    if (key === undefined) {
      const hint = /^[[{%]/.test(line) ? ". Erlang's advanced.config format and [sections] are not supported" : '';
      throw new StartError(`${place}: expected "key = value"${hint}`);
    }
    entries.set(key.toLowerCase(), { key: key.toLowerCase(), value: valueOf(raw, place, env), place });
  }
  return [...entries.values()];
}
