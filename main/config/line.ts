import { basename } from 'node:path';
import { Pattern } from '#broker';
import type { Entry, Line } from './config.ts';
import { locate } from './locate.ts';
import { ValueError } from './values.ts';

export function lineOf(entry: Entry, name: string, warn: (text: string) => void): Line {
  const { value, literal, isCutShort, folder } = entry;
  return {
    folder,
    name,
    warn,
    text() {
      if (literal !== undefined) warn("the double quotes are part of the value, as in RabbitMQ. Only ' quotes a value");
      if (isCutShort) warn("the value ends at the #, as in RabbitMQ. To keep the rest, put the value between ' and '");
      return literal ?? value;
    },
    pattern() {
      try {
        return new Pattern(this.text()).source;
      } catch (cause) {
        throw new ValueError((cause as Error).message, { cause });
      }
    },
    path(advice) {
      if (value === '') throw new ValueError('expected a path');
      const found = locate(value, folder);
      if (!found) {
        const file = basename(value.replaceAll('\\', '/'));
        throw new ValueError(`${value} is not on this machine, and ${folder} holds no ${file}. ${advice}`);
      }
      if (found.isStandIn) warn(`using ${found.path}, since ${value} is not on this machine`);
      return found.path;
    },
  };
}

export function checkUsable({ value, unsetVariable }: Entry): void {
  if (unsetVariable !== undefined) throw new ValueError(`the environment variable ${unsetVariable} is not set`);
  if (value.startsWith('encrypted:')) {
    throw new ValueError(
      'encrypted values are not supported. Write the plain value, or $(NAME) to take it from the environment',
    );
  }
}
