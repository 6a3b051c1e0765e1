import type {
  Choice,
  DeadLetter,
  DeadLetterGroup,
  Failure,
  ReturnRequest,
  StayCause,
  TriageResult,
} from '../../contract/index.ts';
import { ApiError } from '../../contract/request.ts';
import { contentOf } from '../message/describe-message.ts';
import type { Message } from '../message/message.ts';

const MOST_GROUPS = 1000;
const NUMBERS = /\b[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}\b|\b(?=[a-f]*\d)[\da-f]{8,}\b|\d+/gi;

/** "Order 41 is missing" and "Order 42 is missing" are one error once their numbers and ids are masked. */
const errorKey = (error: string, masks: boolean | undefined): string => (masks ? error.replace(NUMBERS, '#') : error);

export class Grouping {
  total = 0;
  ungrouped = 0;
  readonly #groups = new Map<string, DeadLetterGroup>();
  readonly #masksNumbers: boolean | undefined;

  constructor(masksNumbers: boolean | undefined) {
    this.#masksNumbers = masksNumbers;
  }

  get groups(): DeadLetterGroup[] {
    return [...this.#groups.values()].sort((a, b) => b.count - a.count);
  }

  add({ reason, origin, error: exact, errorHeader }: Failure): void {
    const error = errorKey(exact, this.#masksNumbers);
    const key = JSON.stringify([reason, origin, error]);
    const group = this.#groups.get(key);
    this.total++;
    if (group) group.count++;
    else if (this.#groups.size < MOST_GROUPS) this.#groups.set(key, { reason, origin, error, errorHeader, count: 1 });
    else this.ungrouped++;
  }
}

/** Picks out the messages of a choice, and counts what becomes of them. A letter is `EPOCH-NUMBER`. */
export class Chooser {
  done = 0;
  readonly #choice: Choice;
  /** Each group is its three values, with null for any value. */
  readonly #groups: Set<string>;
  /** Each says which of the three values some group gives. */
  readonly #shapes: boolean[][];
  readonly #letters: Set<number>;
  readonly #last: number;
  readonly #stayed = new Map<string, TriageResult['stayed'][number]>();

  constructor(choice: Choice, epoch: string) {
    const { groups = [], letters = [], asOf } = choice;
    if (groups.length + letters.length === 0)
      throw new ApiError(400, `nothing is chosen: give 'letters' or 'groups', in which {} is every message`);
    const numberOf = (letter: string): number => {
      if (letter.startsWith(`${epoch}-`)) return Number(letter.slice(epoch.length + 1));
      throw new ApiError(409, `'${letter}' is not from this queue as it is now: look at its dead letters again`);
    };
    const values = groups.map(({ reason, origin, error }) => [reason, origin, error]);
    const shapes = values.map((three) => three.map((value) => value !== undefined));
    this.#choice = choice;
    this.#groups = new Set(values.map((three) => JSON.stringify(three)));
    this.#shapes = [...new Map(shapes.map((shape) => [shape.join(), shape])).values()];
    this.#letters = new Set(letters.map(numberOf));
    this.#last = asOf === undefined ? Infinity : numberOf(asOf);
  }

  get isExhausted(): boolean {
    return this.#groups.size + this.#letters.size === 0;
  }

  get result(): TriageResult {
    return { done: this.done, stayed: [...this.#stayed.values()], gone: this.#letters.size };
  }

  picks(number: number, failureOf: () => Failure): boolean {
    if (this.#letters.delete(number)) return true;
    if (number > this.#last || this.#groups.size === 0) return false;
    const { reason, origin, error } = failureOf();
    const values = [reason, origin, errorKey(error, this.#choice.maskNumbers)];
    return this.#shapes.some((shape) =>
      this.#groups.has(JSON.stringify(values.map((value, place) => (shape[place] ? value : null)))),
    );
  }

  /** Returns false, for a sieve that does not take the message. */
  stays(cause: StayCause, name: string): false {
    // Past the limit, the rest are counted by their cause alone.
    const origin = this.#stayed.size < MOST_GROUPS || this.#stayed.has(`${cause} ${name}`) ? name : '';
    const tally = this.#stayed.get(`${cause} ${origin}`) ?? { cause, origin, count: 0 };
    this.#stayed.set(`${cause} ${origin}`, tally);
    tally.count++;
    return false;
  }
}

export function checkReturn({ to, edits, letters, groups }: ReturnRequest, queue: string): void {
  if (to === queue) throw new ApiError(400, `the messages are in '${to}' already: choose another queue`);
  if (edits && (letters?.length !== 1 || groups?.length))
    throw new ApiError(400, `'edits' are for one message: choose exactly one of 'letters'`);
}

export function describeLetter(
  message: Message,
  { reason, origin, error, errorHeader }: Failure,
  { letter, redelivered }: Pick<DeadLetter, 'letter' | 'redelivered'>,
  mostBodyBytes: number,
): DeadLetter {
  const { traceId, exchange, routingKey, properties, payloadSize } = message;
  const content = contentOf(properties, message.bodyUpTo(mostBodyBytes), payloadSize);
  return {
    letter,
    id: traceId || null,
    reason,
    origin,
    error,
    errorHeader,
    exchange,
    routingKey,
    redelivered,
    ...content,
  };
}
