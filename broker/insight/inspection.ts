import { setTimeout as sleep } from 'node:timers/promises';
import type { ZodObject, output } from 'zod';
import {
  type DecodedBody,
  type Faults,
  faultsSchema,
  messageQuerySchema,
  type MessageStory,
  type MissingMessages,
  parseInput,
} from '../contract/index.ts';
import { mapInSlices } from '../core/index.ts';
import { findMessages, pageOf } from './history/search.ts';
import type { Scope } from './scope.ts';

/** A wait looks through the history this often, or less if that would take more than this share of the time. */
const LOOK_EVERY_MS = 10;
const LONGEST_PAUSE_MS = 250;
const SHARE_OF_TIME = 0.2;

const filterSchema = messageQuerySchema.extend({ limit: messageQuerySchema.shape.limit.unwrap().optional() });

/** The error reaches a test's output with nothing around it, so it says what was being read and what that takes. */
function parsed<Schema extends ZodObject>(what: string, schema: Schema, input: unknown): output<Schema> {
  try {
    return parseInput(schema, input) as output<Schema>;
  } catch (cause) {
    const names = Object.keys(schema.shape).join(', ');
    throw new TypeError(`${what} is not valid: ${(cause as Error).message}. It takes ${names}.`, { cause });
  }
}

export type DecodedStory = MessageStory & { decoded: DecodedBody };

export interface Inspected {
  /** The oldest comes first. */
  stories: DecodedStory[];
  missing: MissingMessages;
}

/** Shows one vhost's messages to the program that runs the broker in its own process, and which may see them all. */
export class Inspection {
  readonly #scope: Scope;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  get hasEnded(): boolean {
    return this.#scope.lifetime.signal.aborted;
  }

  /** Of all that fit, it gives the oldest `most`. */
  async messages(filter: unknown, most = Infinity): Promise<Inspected> {
    const query = parsed('The filter', filterSchema, filter);
    const scope = this.#scope;
    const bodies = await scope.bodies.load();
    const { ids, missing } = await findMessages(scope, undefined, query);
    const chosen = pageOf(ids, query).ids.reverse().subarray(0, most);
    const stories = await mapInSlices(chosen, (id) => {
      const record = scope.history.records.get(id);
      if (!record) return [];
      // Journeys share their routes, and the caller may change what it is given.
      const story = record.story(true);
      return {
        ...story,
        journey: structuredClone(story.journey),
        decoded: bodies.ofMessage(record.message, story.size),
      };
    });
    return { stories: stories.flat(), missing };
  }

  /** Gives the oldest match, or none once the time is up or the broker stops. Meanwhile every message is traced. */
  async firstMatch(filter: unknown, timeoutMs: number): Promise<Inspected> {
    const { sampler, lifetime } = this.#scope;
    const deadline = performance.now() + timeoutMs;
    const demand = (): boolean => true;
    sampler.demands.set(demand, demand);
    try {
      for (;;) {
        const startedAt = performance.now();
        const isLast = startedAt >= deadline || this.hasEnded;
        const found = await this.messages(filter, 1);
        if (found.stories.length > 0 || isLast) return found;
        const now = performance.now();
        const pauseMs = Math.min(
          deadline - now,
          Math.max(LOOK_EVERY_MS, Math.min(LONGEST_PAUSE_MS, (now - startedAt) / SHARE_OF_TIME)),
        );
        // A stop only cuts the pause short.
        await sleep(Math.max(0, pauseMs), undefined, { signal: lifetime.signal }).catch(() => undefined);
      }
    } finally {
      sampler.demands.delete(demand);
    }
  }

  changeFaults(changes: unknown): Faults {
    const { vhost } = this.#scope;
    vhost.setFaults({ ...vhost.faults, ...parsed('The change of faults', faultsSchema.partial(), changes) });
    return { ...vhost.faults };
  }
}
