import type { Broker } from '#broker';
import { importDefinitions } from '#broker/api';
import { describeLeftOut } from '#broker/contract';
import { readUserBytes } from '../config/syntax.ts';
import { StartError } from './start-error.ts';

export async function importDefinitionsFile(broker: Broker, file: string): Promise<void> {
  const content = readUserBytes(file);
  try {
    const { leftOut } = await importDefinitions(broker, content);
    broker.log.info({ file }, 'Imported definitions');
    for (const item of leftOut) broker.log.warn({}, `${file}: ${describeLeftOut(item)}`);
  } catch (cause) {
    throw new StartError(`${file} was not imported: ${(cause as Error).message}`, { cause });
  }
}
