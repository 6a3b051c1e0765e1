import type { Broker } from '#broker';
import { importDefinitions } from '#broker/api';
import { describeLeftOut, describeTrimmed } from '#broker/contract';
import { filesIn, isFolder } from '../config/locate.ts';
import { readUserBytes } from '../config/syntax.ts';
import { StartError } from './start-error.ts';

async function importFile(broker: Broker, file: string): Promise<void> {
  const content = readUserBytes(file);
  try {
    const { leftOut, trimmed } = await importDefinitions(broker, content, { starting: true });
    broker.log.info({ file }, 'Imported definitions');
    for (const item of trimmed) broker.log.warn({}, `${file}: ${describeTrimmed(item)}`);
    for (const item of leftOut) broker.log.warn({}, `${file}: ${describeLeftOut(item)}`);
  } catch (cause) {
    throw new StartError(`${file} was not imported: ${(cause as Error).message}`, { cause });
  }
}

/** Imports a file, or a folder's JSON files in the order of their names, as RabbitMQ does. */
export async function importDefinitionsFrom(broker: Broker, path: string): Promise<void> {
  const files = isFolder(path) ? filesIn(path, /\.json$/i) : [path];
  if (files.length === 0) broker.log.warn({}, `${path} holds no .json file, so no definitions were imported`);
  for (const file of files) await importFile(broker, file);
}
