import { join } from 'node:path';
import { z } from 'zod';
import { ApiError } from '#broker/contract';
import { DataFile } from '../data-file.ts';

const VERSION = 1;
/** The whole course and its exams have about a hundred programs, of a few thousand characters each. */
const PER_USER = { programs: 500, characters: 2_000_000 };
const MAX_NAME_LENGTH = 200;

const fileSchema = z.object({
  version: z.literal(VERSION),
  programs: z.array(z.object({ user: z.string(), name: z.string(), source: z.string() })),
});

/** Keeps what each user has written in the editor, in `programs.json` in the data directory. */
export class SavedPrograms {
  readonly #file: DataFile<z.output<typeof fileSchema>>;

  constructor(dataDir: string, onError: (error: unknown) => void) {
    this.#file = new DataFile(join(dataDir, 'programs.json'), fileSchema, { version: VERSION, programs: [] }, onError);
  }

  read(user: string, name: string): string | null {
    return this.#file.content.programs.find((each) => each.user === user && each.name === name)?.source ?? null;
  }

  write(user: string, name: string, source: string): void {
    if (name.length > MAX_NAME_LENGTH)
      throw new ApiError(400, `a program's name may have at most ${MAX_NAME_LENGTH} characters`);
    const others = this.#file.content.programs.filter((each) => each.user !== user || each.name !== name);
    const programs = [...others, { user, name, source }];
    const own = programs.filter((each) => each.user === user);
    const characters = own.reduce((sum, each) => sum + each.source.length, 0);
    if (own.length > PER_USER.programs || characters > PER_USER.characters) {
      const limit = `${PER_USER.programs} programs and ${PER_USER.characters} characters`;
      throw new ApiError(413, `the program was not saved, because a user may keep ${limit}`);
    }
    this.#file.change({ programs });
  }

  forget(user: string): void {
    const { programs } = this.#file.content;
    const kept = programs.filter((each) => each.user !== user);
    if (kept.length < programs.length) this.#file.change({ programs: kept });
  }

  saved(): Promise<void> {
    return this.#file.saved();
  }
}
