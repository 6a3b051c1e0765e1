import {
  exchangeOfAlias,
  type Faults,
  faultsSchema,
  messageQuerySchema,
  type MessageStory,
  parseInput,
} from '../contract/index.ts';
import type { MessageRecord } from './history/record.ts';
import { search } from './history/search.ts';
import type { Scope } from './scope.ts';

/** A fate may come to match with no new publish, so a wait also looks through the history this often. */
const LOOK_EVERY_MS = 25;

/** A misspelt filter would match every message, and let a test pass that should not. */
const filterSchema = messageQuerySchema.extend({ limit: messageQuerySchema.shape.limit.unwrap().optional() }).strict();

function finder(filter: unknown): (records: Iterable<MessageRecord>) => MessageRecord[] {
  const { exchange, before = Infinity, limit = Infinity, ...rest } = parseInput(filterSchema, filter);
  const query = { ...rest, exchange: exchange && exchangeOfAlias(exchange) };
  return (records) =>
    search([...records], query)
      .records.filter(({ summary }) => summary.id < before)
      .slice(0, limit)
      .reverse();
}

/** The journey of a record goes on growing, and the caller's story must not. */
const storyOf = (record: MessageRecord): MessageStory => structuredClone(record.story(true));

/** Shows one vhost's messages to the program that runs the broker in its own process, and which may see them all. */
export class Inspection {
  readonly #scope: Scope;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  get hasEnded(): boolean {
    return this.#scope.lifetime.signal.aborted;
  }

  get missing(): { untraced: number; forgotten: number } {
    return { untraced: this.#scope.counts.untraced, forgotten: this.#scope.history.forgotten };
  }

  /** The oldest comes first. */
  messages(filter: unknown): MessageStory[] {
    return finder(filter)(this.#scope.history.records.values()).map(storyOf);
  }

  /** Gives the oldest match, or undefined once the time is up or the broker stops. Meanwhile every message is traced. */
  async firstMatch(filter: unknown, timeoutMs: number): Promise<MessageStory | undefined> {
    const find = finder(filter);
    const { history, followers, sampler, lifetime } = this.#scope;
    let settle: (record: MessageRecord | undefined) => void;
    const settled = new Promise<MessageRecord | undefined>((resolve) => (settle = resolve));
    function look(records: Iterable<MessageRecord> = history.records.values()): void {
      const [match] = find(records);
      if (match) settle(match);
    }
    // A flood may push a message out of the history before the next look.
    const follow = (published: MessageRecord): void => look([published]);
    const giveUp = (): void => settle(find(history.records.values())[0]);
    const [looking, deadline] = [setInterval(look, LOOK_EVERY_MS), setTimeout(giveUp, timeoutMs)];
    followers.add(follow);
    sampler.demands.set(follow, () => true);
    lifetime.signal.addEventListener('abort', giveUp);
    if (lifetime.signal.aborted) giveUp();
    else look();

    const record = await settled;
    clearInterval(looking);
    clearTimeout(deadline);
    followers.delete(follow);
    sampler.demands.delete(follow);
    lifetime.signal.removeEventListener('abort', giveUp);
    return record && storyOf(record);
  }

  changeFaults(changes: unknown): Faults {
    const { vhost } = this.#scope;
    vhost.setFaults({ ...vhost.faults, ...parseInput(faultsSchema.partial(), changes) });
    return { ...vhost.faults };
  }
}
