import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { json } from 'node:stream/consumers';
import type { ProtoFile } from '#broker/contract';
import { CliError, EXIT } from '../cli-error.ts';
import { printable } from '../printable.ts';
import { openRoute } from '../trace-follow.ts';

export interface ProtoOptions {
  remove?: boolean;
  dataDir?: string;
}

async function sourceOf(path: string): Promise<string> {
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new CliError(`${path} cannot be read: ${(cause as Error).message}`, EXIT.data, { cause });
  });
  // Windows tools often save UTF-16.
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}

/** Adds or removes files, and lists those that there then are. A file goes by its name, without its folder. */
export async function changeProtos(paths: string[], options: ProtoOptions): Promise<void> {
  const names = paths.map((path) => basename(path));
  const twice = names.find((name, place) => names.indexOf(name) !== place);
  if (twice !== undefined) throw new CliError(`Two of the files are named ${twice}. Rename a copy of one.`, EXIT.usage);
  for (const path of paths) {
    const route = `protos/${encodeURIComponent(basename(path))}`;
    const change = options.remove ? { method: 'DELETE' } : { method: 'PUT', body: { source: await sourceOf(path) } };
    (await openRoute(route, options, change)).resume();
  }
  const files = (await json(await openRoute('protos', options))) as ProtoFile[];
  for (const { name, types, missing } of files) {
    console.log(printable(`${name}: ${types.join(', ')}`));
    if (missing.length > 0)
      console.error(printable(`${name} uses ${missing.join(', ')}: add the files that it imports.`));
  }
  if (files.length === 0) console.error('There are no .proto files. Add one with: warren proto FILE');
}
