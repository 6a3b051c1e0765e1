import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { fileText } from '#broker/contract';
import { StartError } from '../host/start-error.ts';
import type { Entry } from './config.ts';

export type Include = Pick<Entry, 'place' | 'folder'> & { include: string };

const SETTING = /^([\w.\\/@-]+)\s*=\s*(.*)$/;
const INCLUDE = /^include\s+([^\s=#][^#]*?)\s*(?:#.*)?$/i;
const QUOTED = /^(['"])(.*?)\1\s*(?:#.*)?$/;

export function readUserBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    throw new StartError(`${file} cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
  }
}

export function readUserFile(file: string): string {
  const text = fileText(readUserBytes(file));
  if (text !== undefined && !text.includes('\0')) return text;
  throw new StartError(`${file} is not UTF-8 text. Save it with the encoding UTF-8.`);
}

function valueOf(raw: string, place: string, env: NodeJS.ProcessEnv): Omit<Entry, 'key' | 'place' | 'folder'> {
  const [, quote, quoted] = QUOTED.exec(raw) ?? [];
  if (quoted === undefined && /^['‘“]/.test(raw)) {
    throw new StartError(`${place}: a quoted value needs a plain ' at both ends`);
  }
  const bare = raw.replace(/\s*#.*/, '');
  let unsetVariable: string | undefined;
  const filled = (text: string): string =>
    text.replace(/\$\((\w+)\)/g, (_, name: string) => {
      if (env[name] === undefined) unsetVariable = name;
      return env[name] ?? '';
    });
  const value = filled(quoted ?? bare);
  const literal = quote === '"' ? filled(bare) : undefined;
  return { value, literal, unsetVariable, isCutShort: quote !== "'" && raw[bare.length] === '#' };
}

/** As in RabbitMQ, `#` starts a comment outside single quotes. */
export function parseLines(text: string, file: string, env: NodeJS.ProcessEnv): (Entry | Include)[] {
  return text.split(/\r\n|\r|\n/).flatMap((untrimmed, index) => {
    const line = untrimmed.trim();
    if (line === '' || line.startsWith('#')) return [];
    const origin = { place: `${file}:${index + 1}`, folder: dirname(file) };
    const include = INCLUDE.exec(line)?.[1];
    if (include !== undefined) return { include, ...origin };
    const [, key, raw = ''] = SETTING.exec(line) ?? [];
    if (key !== undefined) return { key, ...valueOf(raw, origin.place, env), ...origin };
    // The line is not quoted back, since it may hold a password.
    const hint = /^[[;%/]/.test(line) ? '. The file has no [sections], and only # starts a comment' : '';
    throw new StartError(`${origin.place}: expected "key = value"${hint}`);
  });
}
