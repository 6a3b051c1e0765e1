// RabbitMQ's own tutorials insist on the default ports, so each runs beside a Warren in a network namespace of its own.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { terminal } from '../support/projects.ts';
import { scratchDir, scratchWarren } from '../support/scratch.ts';
import { CLI, type ServeOptions } from '../support/serve.ts';

const REPOSITORY = 'https://github.com/rabbitmq/rabbitmq-tutorials';

export const className = (name: string) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

/** `RABBITMQ_TUTORIALS` names a copy of the repository, for a machine that cannot reach it. */
export async function copyOf(folder: string) {
  const [clone, cwd] = [process.env.RABBITMQ_TUTORIALS ?? scratchDir(), scratchDir()];
  if (!process.env.RABBITMQ_TUTORIALS) await terminal(clone).finish(`git clone --depth 1 ${REPOSITORY} .`);
  cpSync(join(clone, folder), cwd, { recursive: true });
  return cwd;
}

export const isolatedWarren = (options: ServeOptions) =>
  scratchWarren({
    command: ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$0" "$@"', process.execPath, CLI],
    ...options,
  });
