import {
  type BodySearch,
  type EncodedMessage,
  type FlowMessage,
  KEPT_BODY_BYTES,
  type RecordedMessage,
  type Recording,
  RecordingError,
  type RecordingFile,
} from '#broker/contract';
import { api, type Archive, chunksOf, reasonOf } from '../api/index.ts';
import { t } from '../i18n/index.ts';

/** Even bodies of the largest size that is shown then fit one request. */
const DESCRIBED_AT_ONCE = 100;

export function fileOf(blob: Blob): RecordingFile {
  return {
    chunks: () => chunksOf(blob.stream()),
    read: async (offset, size) => new Uint8Array(await blob.slice(offset, offset + size).arrayBuffer()),
  };
}

export function problemText(error: unknown): string {
  if (error instanceof DOMException) return t('ui.unreadableFile');
  return error instanceof RecordingError ? t(`recordings.problems.${error.code}`, error.facts) : reasonOf(error);
}

const base64Of = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

function encoded({ head: { format, size }, properties, body }: RecordedMessage): EncodedMessage {
  const kept = format === 'amqp10' ? body : body.subarray(0, KEPT_BODY_BYTES);
  return { format, size, properties: base64Of(properties), body: base64Of(kept) };
}

export const searchBodies: BodySearch = (text, messages) =>
  api('POST /warren/describe/search', { body: { text, messages: messages.map(encoded) } });

export async function described(messages: RecordedMessage[]): Promise<FlowMessage[]> {
  const contents = await api('POST /warren/describe', { body: messages.map(encoded) });
  return messages.flatMap(({ head }, place) => (contents[place] ? { ...head, ...contents[place] } : []));
}

/** The views ask again every second, and a file's answer never changes. */
function keepingLast<Value>(load: (id: number) => Promise<Value>): (vhost: string, id: number) => Promise<Value> {
  let last: { id: number; value: Promise<Value> } | undefined;
  return (_, id) => {
    if (last?.id === id) return last.value;
    const value = load(id).catch((cause: unknown) => {
      last = undefined;
      throw new Error(problemText(cause), { cause });
    });
    last = { id, value };
    return value;
  };
}

/** The file stays in the browser. Only the messages on show, and the bodies that a search must decode, go to the host. */
export function archiveOf(recording: Recording): Archive {
  async function storiesOf(ids: number[]): Promise<FlowMessage[]> {
    const stories: FlowMessage[] = [];
    for (let from = 0; from < ids.length; from += DESCRIBED_AT_ONCE) {
      const some = ids.slice(from, from + DESCRIBED_AT_ONCE);
      stories.push(...(await described(await Promise.all(some.map((id) => recording.message(id))))));
    }
    return stories;
  }
  return {
    can: { edit: false, trace: recording.end?.incomplete.firehose === undefined },
    message: keepingLast(async (id) => ({ ...((await storiesOf([id]))[0] as FlowMessage), explanations: [] })),
    flow: keepingLast(async (id) => ({ messages: await storiesOf(recording.flowOf(id)) })),
  };
}
