import {
  Recording,
  RECORDING_EXTENSION,
  RECORDING_TYPE,
  RecordingError,
  type RecordQuery,
  sealed,
} from '#broker/contract';
import { chunksOf, credentials, openStream, request, saveFile } from '../api/index.ts';
import { fileOf } from './archive.ts';

/** The browser keeps a blob out of the page's memory, and on disk if it must. */
const BLOB_BYTES = 4 * 2 ** 20;

interface Progress {
  vhost: string;
  messages: number;
  bytes: number;
}

interface Opened {
  /** It is the token of the login that made or opened it. */
  login: string | null;
  file: File;
  /** It is set once the file has been read. */
  recording?: Recording;
  failure?: unknown;
}

function fileName(): string {
  return `recording-${new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-')}${RECORDING_EXTENSION}`;
}

/** It has the recording that is being made and the one that is open, which both outlast a visit to another page. */
class RecordingState {
  progress = $state<Progress>();
  #opened = $state.raw<Opened>();
  #stopUrl = '';

  /** A recording has whole bodies, which are not for whoever logs in next. */
  get opened(): Opened | undefined {
    return this.#opened?.login === credentials.token ? this.#opened : undefined;
  }

  get canSalvage(): boolean {
    return this.opened?.failure instanceof RecordingError && Boolean(this.opened.failure.facts.messages);
  }

  /** Resolves once the recording has ended, however that came about, and has been saved and opened. */
  async record(vhost: string, isAttached: boolean, query: RecordQuery): Promise<void> {
    const login = credentials.token;
    const route = isAttached ? 'GET /warren/remote/record/:vhost' : 'GET /warren/record/:vhost';
    const { headers, body } = await openStream(route, { vhost, query });
    const progress = $state({ vhost, messages: 0, bytes: 0 });
    const blobs: Blob[] = [];
    let parts: BlobPart[] = [];
    this.#stopUrl = headers.get('location') ?? '';
    this.progress = progress;
    try {
      const records = sealed(chunksOf(body as ReadableStream<Uint8Array>), ({ type }) => {
        if (type === 'message') progress.messages++;
      });
      for await (const bytes of records) {
        parts.push(bytes as Uint8Array<ArrayBuffer>);
        progress.bytes += bytes.length;
        if (progress.bytes < (blobs.length + 1) * BLOB_BYTES) continue;
        blobs.push(new Blob(parts));
        parts = [];
      }
    } finally {
      this.progress = undefined;
    }
    const file = new File([...blobs, ...parts], fileName());
    saveFile(file.name, file, RECORDING_TYPE);
    if (login === credentials.token) await this.open(file);
  }

  async stop(): Promise<void> {
    await request('DELETE', this.#stopUrl);
  }

  async open(file: File, salvages = false): Promise<void> {
    const reading = (this.#opened = { file, login: credentials.token });
    const outcome = await Recording.open(fileOf(file), { salvages }).then(
      (recording) => ({ recording }),
      (failure: unknown) => ({ failure }),
    );
    if (this.#opened === reading) this.#opened = { ...reading, ...outcome };
  }
}

export const recordings = new RecordingState();
