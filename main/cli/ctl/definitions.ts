import { readFile, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import {
  describeLeftOut,
  describeTrimmed,
  type ImportReport,
  mayNarrowPermissions,
} from '../../../broker/contract/management/import.ts';
import { apiPath } from '../../../broker/contract/management/paths.ts';
import { rabbitJson } from '../../../broker/fields/json/index.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { ManagementClient } from './client.ts';
import { requireVhost, type CtlCommand } from './command.ts';
import { CANCELS } from './permissions.ts';

const STANDARD_STREAM = '-';

function fileFailure(verb: string, path: string): (error: unknown) => never {
  return (error) => {
    throw new CliError(`Cannot ${verb} ${path}: ${(error as Error).message}`, EXIT.data);
  };
}

async function scopeOf(api: ManagementClient, vhost: string | undefined): Promise<string> {
  if (vhost === undefined) return 'definitions';
  await requireVhost(api, vhost);
  return apiPath('definitions', vhost);
}

function summaryOf(report: ImportReport): string[] {
  const { counts, leftOut, trimmed } = report;
  const changes = Object.entries(counts)
    .filter(([, { created, replaced, unchanged }]) => created + replaced + unchanged > 0)
    .map(
      ([kind, { created, replaced, unchanged }]) =>
        `${kind}: ${created} new, ${replaced} replaced, ${unchanged} unchanged`,
    );
  return [
    ...changes,
    ...trimmed.map(describeTrimmed),
    ...(mayNarrowPermissions(report) ? [CANCELS] : []),
    ...leftOut.map((item) => `Left out: ${describeLeftOut(item)}`),
  ];
}

export const definitionCommands: CtlCommand[] = [
  {
    usage: 'export_definitions <file>',
    summary: 'Write every vhost, user, policy, exchange, queue and binding to a JSON file, or to - for standard output',
    help: 'With -p, only that vhost is exported, without users.',
    async run({ api, out, givenVhost, args: [path = ''] }) {
      if (path !== STANDARD_STREAM) out.say(`Exporting definitions in JSON to a file at "${path}" ...`);
      const definitions = await api.get(await scopeOf(api, givenVhost));
      if (path === STANDARD_STREAM) out.json(definitions);
      // The file holds password hashes.
      else await writeFile(path, `${rabbitJson(definitions, 2)}\n`, { mode: 0o600 }).catch(fileFailure('write', path));
    },
  },
  {
    usage: 'import_definitions [file]',
    summary: 'Load a definitions file from Warren or RabbitMQ, whole or not at all; from standard input with no file',
    help: 'With -p, its exchanges, queues, bindings and policies all go into that vhost.',
    options: { '--dry-run': 'say what it would change, and change nothing' },
    async run({ api, out, givenVhost, options, args: [path = STANDARD_STREAM] }) {
      const isPiped = path === STANDARD_STREAM;
      const source = isPiped ? 'standard input' : `a file at "${path}"`;
      out.say(`${options.dryRun ? 'Checking' : 'Importing'} definitions in JSON from ${source} ...`);
      const json = isPiped ? await buffer(process.stdin) : await readFile(path).catch(fileFailure('read', path));
      const target = `warren/${await scopeOf(api, givenVhost)}?preview=${options.dryRun === true}`;
      const report = await api.send<ImportReport>('POST', target, json);
      if (out.isJson) out.json(report);
      else out.lines(summaryOf(report));
    },
  },
];
