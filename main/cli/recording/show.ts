import { once } from 'node:events';
import {
  type BodyVerdict,
  describeMissing,
  type FlowMessage,
  NARROWED_TEXT,
  type RecordedMessage,
  Recording,
} from '#broker/contract';
import { describeRecorded, restore } from '../../../broker/core/recording/captured.ts';
import { CliError, EXIT } from '../cli-error.ts';
import { printable, printableJson } from '../printable.ts';
import { describeFlow } from '../trace-flow.ts';
import { messagesText, reportGaps, withFile } from './file.ts';

export interface ShowOptions {
  flow?: string;
  text?: string;
  json?: boolean;
  salvage?: boolean;
}

function storyOf({ head, ...parts }: RecordedMessage, mostBodyBytes: number): FlowMessage {
  try {
    return { ...head, ...describeRecorded(head, parts, mostBodyBytes) };
  } catch (cause) {
    throw new CliError(`Message ${head.id} cannot be read: ${(cause as Error).message}`, EXIT.data, { cause });
  }
}

/** No Warren need be running, so there are no `.proto` files, and Protobuf's fields go by their numbers. */
async function searchDecoded(text: string, messages: RecordedMessage[]): Promise<BodyVerdict[]> {
  const [{ Bodies }, { searchBodies }, { NULL_STORE }] = await Promise.all([
    import('../../../broker/insight/bodies/bodies.ts'),
    import('../../../broker/insight/bodies/recorded.ts'),
    import('../../../broker/remote/null-store.ts'),
  ]);
  const recorded = messages.map(({ head: { format, size }, ...parts }) => ({ format, size, parts }));
  return searchBodies(new Bodies(NULL_STORE), text, recorded, ({ format, parts }) => restore(format, '', parts));
}

async function chosenFlows(recording: Recording, { flow, text }: ShowOptions): Promise<number[]> {
  if (flow === undefined) {
    const { flows, partlySearched } = await recording.flows(text, searchDecoded);
    for (const line of describeMissing({ partlySearched })) console.error(line);
    return flows.map(({ id }) => id);
  }
  if (!recording.has(Number(flow))) throw new CliError(`The recording has no message ${flow}.`, EXIT.data);
  return [Number(flow)];
}

export function show(path: string, options: ShowOptions): Promise<void> {
  return withFile(path, async (file) => {
    const recording = await Recording.open(file, { salvages: options.salvage });
    const { vhost, at } = recording.start;
    const ids = await chosenFlows(recording, options);
    console.error(
      printable(`${messagesText(recording.size)} of vhost '${vhost}', from ${new Date(at).toISOString()}.`),
    );
    for (const id of ids) {
      const messages: FlowMessage[] = [];
      for (const member of recording.flowOf(id))
        messages.push(storyOf(await recording.message(member), options.json ? Infinity : 0));
      const text = options.json ? printableJson({ messages }) : describeFlow({ messages }).map(printable).join('\n');
      if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
    }
    if (ids.length === 0 && options.text) console.error('No flow matches.');
    if (recording.isNarrowed) console.error(NARROWED_TEXT);
    reportGaps(recording.end, recording.problem);
  });
}
