import { join } from 'node:path';
import { z } from 'zod';
import { isLessonVhost, storedActorSchema, type Actor } from '../contract/index.ts';
import { DataFile } from '../data-file.ts';

const VERSION = 1;

const entrySchema = z.object({ vhost: z.string(), owner: z.string(), actor: storedActorSchema });
const fileSchema = z.object({ version: z.literal(VERSION), actors: z.array(entrySchema) });

type Entry = z.output<typeof entrySchema>;

/** `actors.json` in the data directory: the producers and consumers that users have built. A lesson makes its own anew. */
export class ActorStore {
  readonly #file: DataFile<z.output<typeof fileSchema>>;

  constructor(dataDir: string, onError: (error: unknown) => void) {
    this.#file = new DataFile(join(dataDir, 'actors.json'), fileSchema, { version: VERSION, actors: [] }, onError);
  }

  of(vhost: string): Entry[] {
    return this.#file.content.actors.filter((entry) => entry.vhost === vhost);
  }

  put(vhost: string, owner: string, actor: Actor): void {
    if (isLessonVhost(vhost)) return;
    const { actors } = this.#file.content;
    const index = actors.findIndex((entry) => entry.vhost === vhost && entry.actor.name === actor.name);
    const entry = { vhost, owner, actor };
    this.#file.change({ actors: index < 0 ? [...actors, entry] : actors.with(index, entry) });
  }

  remove(isGone: (entry: Entry) => boolean): void {
    const { actors } = this.#file.content;
    if (actors.some(isGone)) this.#file.change({ actors: actors.filter((entry) => !isGone(entry)) });
  }

  saved(): Promise<void> {
    return this.#file.saved();
  }
}
