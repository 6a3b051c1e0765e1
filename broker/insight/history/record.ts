import type {
  BareStory,
  Fate,
  MessageContent,
  MessageDetail,
  MessageRow,
  MessageStory,
  MessageSummary,
  Route,
} from '../../contract/index.ts';
import {
  contentOf,
  explainRoute,
  extraKeys,
  type Message,
  summaryOf,
  type Vhost,
  withDeliveryHeaders,
} from '../../core/index.ts';
import type { Copy, Course } from './course.ts';
import { withCrossing } from './crossings.ts';
import { MOST_COPIES_LISTED, type Segment, type Sender } from './segment.ts';
import { eventOf, type Way } from './step.ts';

interface DeadLetters {
  deadLetterAt(place: number): Message | undefined;
}

/** A view of one message in the history, which reads only what it is asked for. It is good until the current event has been handled. */
export class MessageRecord {
  readonly id: number;
  readonly #segment: Segment;
  readonly #row: number;
  readonly #letters: DeadLetters;
  #message: Message | undefined;
  #summary: MessageSummary | undefined;
  #course: Course | undefined;

  constructor(id: number, segment: Segment, row: number, letters: DeadLetters) {
    this.id = id;
    this.#segment = segment;
    this.#row = row;
    this.#letters = letters;
  }

  get at(): number {
    return this.#segment.publishOf(this.#row).at;
  }

  get sender(): Sender {
    return this.#segment.senderOf(this.#row);
  }

  /** It is the route of the publish. */
  get route(): Route {
    return (this.#segment.publishOf(this.#row).step.way as Way).view;
  }

  get exchange(): string {
    return this.route.hops[0]?.exchange ?? '';
  }

  /** It is in memory of its own, and may have only the start of a long body. */
  get message(): Message {
    return (this.#message ??= this.#segment.messageOf(this.#row));
  }

  get summary(): MessageSummary {
    const [segment, row] = [this.#segment, this.#row];
    return (this.#summary ??= {
      id: this.id,
      ...this.sender,
      mandatory: segment.publishOf(row).detail === 1,
      ...summaryOf(this.message),
      size: segment.bodySizeOf(row),
    });
  }

  get course(): Course {
    return (this.#course ??= this.#segment.courseOf(this.#row));
  }

  get copies(): readonly Copy[] {
    return this.course.copies;
  }

  get fate(): Fate {
    return this.course.fate;
  }

  /** It is the latest dead letter, without its body. */
  get deadLetter(): Message | undefined {
    return this.#letters.deadLetterAt(this.course.letter);
  }

  row(): MessageRow {
    const copies = this.copies.slice(0, MOST_COPIES_LISTED).map(({ queue, fate }) => ({ queue, fate }));
    return Object.assign({}, this.summary, { at: this.at, fate: this.fate, copies });
  }

  /** Only those who see everything in the vhost are shown `BCC`, which a consumer never is. */
  content(showsBcc: boolean, message = this.message): MessageContent {
    const { properties, body } = showsBcc ? message : withDeliveryHeaders(message);
    return contentOf(properties, body, this.summary.size);
  }

  /** It counts those that the journey leaves out too. */
  get steps(): number {
    const { steps, omitted } = this.#segment.journeyOf(this.#row);
    return steps.length + omitted;
  }

  /** With the summary from an earlier record, the message need not be read again. */
  bareStory(summary?: MessageSummary): BareStory {
    this.#summary ??= summary;
    const { steps, omitted } = this.#segment.journeyOf(this.#row);
    const journey = steps.map((taken) => withCrossing(eventOf(this.id, taken, this.summary), taken.step));
    return Object.assign(this.row(), { journey, omittedSteps: omitted });
  }

  story(showsBcc: boolean): MessageStory {
    return { ...this.bareStory(), ...this.content(showsBcc) };
  }

  detail(vhost: Vhost, showsBcc: boolean): MessageDetail {
    const hidden = showsBcc ? [] : extraKeys(this.message, ['BCC']);
    const explanations = this.course.legs.map(({ way, letter }) => {
      const message = this.#letters.deadLetterAt(letter) ?? this.message;
      const others = extraKeys(message).filter((key) => !hidden.includes(key));
      const { headers } = message.properties;
      const { hops, queues } = way.record;
      // An edited dead letter keeps its old key, and is sent to its queue by name.
      const name = hops[0]?.exchange === '' && extraKeys(message).length === 0 ? queues[0] : undefined;
      return explainRoute({ ...way.record, keys: [name ?? message.routingKey, ...others], headers }, vhost);
    });
    const letter = this.deadLetter;
    const dead = letter && this.content(showsBcc, letter);
    const deadLetter = dead && { properties: dead.properties, headers: dead.headers };
    return { ...this.story(showsBcc), explanations, deadLetter };
  }
}
