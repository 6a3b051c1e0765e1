import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { apiPath, type LeftoverTracing } from '../contract/index.ts';
import { vhostAnswer } from './answers.ts';
import { onStatus, RemoteError } from './failures.ts';
import type { RabbitApi } from './rabbit-api.ts';

/** `write` returns once the content is on disk. */
export interface NoteFile {
  read(): string | undefined;
  write(text: string): void;
}

const notesSchema = z.object({
  version: z.literal(1),
  tracing: z.array(
    z.object({ id: z.string(), url: z.string(), vhost: z.string(), username: z.string(), since: z.number() }),
  ),
});

/** RabbitMQ's PUT replaces a vhost's description and tags, so they are sent back as they were. */
function putTracing(api: RabbitApi, vhost: z.output<typeof vhostAnswer>, tracing: boolean): Promise<void> {
  const { name, description, tags, default_queue_type: queueType } = vhost;
  return api.put(apiPath('vhosts', name), {
    description,
    tags: tags.join(','),
    default_queue_type: queueType === 'undefined' ? undefined : queueType,
    tracing,
  });
}

/**
 * Turns tracing on and off in other people's brokers. It slows them down, so each change is noted on disk before it
 * is made, and the note goes only once it is undone. A note never holds a password.
 */
export class TracingSwitch {
  readonly #file: NoteFile;
  #notes: LeftoverTracing[] = [];
  /** If the file could not be read, this says why. The file is then left alone, and tracing is not turned on. */
  readonly #unreadable: unknown;

  constructor(file: NoteFile) {
    this.#file = file;
    try {
      const text = file.read();
      if (text !== undefined) this.#notes = notesSchema.parse(JSON.parse(text)).tracing;
    } catch (error) {
      this.#unreadable = error;
    }
  }

  get notes(): readonly LeftoverTracing[] {
    return this.#notes;
  }

  /** Returns the note to undo it by, or undefined when someone else already had it on. */
  async turnOn(api: RabbitApi, name: string): Promise<LeftoverTracing | undefined> {
    if (this.#unreadable) throw new RemoteError('notes-unreadable', {}, { status: 409, cause: this.#unreadable });
    const vhost = await api.get(apiPath('vhosts', name), vhostAnswer);
    const earlier = this.#notes.find((note) => note.url === api.url && note.vhost === name);
    if (vhost.tracing) return earlier;
    const note = earlier ?? {
      id: randomUUID(),
      url: api.url,
      vhost: name,
      username: api.login.username,
      since: Date.now(),
    };
    if (!earlier) this.#save([...this.#notes, note]);
    await putTracing(api, vhost, true);
    return note;
  }

  async undo(api: RabbitApi, note: LeftoverTracing): Promise<void> {
    // A PUT would bring a deleted vhost back.
    const vhost = await api.get(apiPath('vhosts', note.vhost), vhostAnswer).catch(onStatus(404, undefined));
    if (vhost?.tracing) await putTracing(api, vhost, false);
    this.forget(note);
  }

  forget(note: LeftoverTracing): void {
    this.#save(this.#notes.filter(({ id }) => id !== note.id));
  }

  #save(notes: LeftoverTracing[]): void {
    this.#file.write(JSON.stringify({ version: 1, tracing: notes }));
    this.#notes = notes;
  }
}
