import {
  type DecodedBody,
  exchangeOfAlias,
  type MessagePage,
  type MessageQuery,
  type MessageRow,
} from '../../contract/index.ts';
import { inSlices, mapInSlices, type Message } from '../../core/index.ts';
import { ByteWriter } from '../../fields/index.ts';
import type { BodyLoader } from '../bodies/loader.ts';
import { withPreview } from '../bodies/packed.ts';
import { ContentSearch, VERDICT } from './content-search.ts';
import { LONGEST_SEARCH_MS, pageOf } from './search.ts';
import { MOST_ROWS, MOST_SEGMENT_BYTES, Segment } from './segment.ts';

/** A message that is kept outside the history, with as much of its body as is known. */
export interface KeptMessage {
  row: MessageRow;
  message: Message;
}

/** Reads messages that are kept elsewhere, as those of an attached RabbitMQ are, just as the history's are read. */
export class SearchElsewhere {
  readonly #bodies: BodyLoader;

  constructor(bodies: BodyLoader) {
    this.#bodies = bodies;
  }

  async decode({ row, message }: KeptMessage): Promise<DecodedBody> {
    return (await this.#bodies.load()).ofMessage(message, row.size);
  }

  /** The newest of `kept` comes first. */
  async search(kept: KeptMessage[], query: MessageQuery): Promise<Omit<MessagePage, 'untraced' | 'forgotten'>> {
    const { exchange, queue, fate } = query;
    const bodies = await this.#bodies.load();
    const candidates = kept.filter(
      ({ row }) =>
        (exchange === undefined || row.exchange === exchangeOfAlias(exchange)) &&
        ((queue ?? fate) === undefined ||
          (queue === undefined && row.fate === fate) ||
          row.copies.some((copy) => (queue ?? copy.queue) === copy.queue && (fate ?? copy.fate) === copy.fate)),
    );
    const content = new ContentSearch(query, this.#bodies);
    const deadline = performance.now() + LONGEST_SEARCH_MS;
    const room = new ByteWriter();
    const verdicts: number[] = [];
    while (verdicts.length < candidates.length && performance.now() < deadline) {
      const segment = new Segment(0, 0, MOST_ROWS);
      for (const { row, message } of candidates.slice(verdicts.length, verdicts.length + MOST_ROWS))
        if (segment.size < MOST_SEGMENT_BYTES) segment.add(row.id, message, row.size, row);
      await inSlices(content.search(segment, room, () => performance.now() < deadline));
      verdicts.push(...content.verdictsOf(segment));
    }
    const found = new Map(
      candidates.filter((_, at) => verdicts[at] === VERDICT.yes).map((each) => [each.row.id, each]),
    );
    const { ids, ...page } = pageOf(Uint32Array.from(found.keys()), query);
    const messages = await mapInSlices(ids, (id) => {
      const { row, message } = found.get(id) as KeptMessage;
      return withPreview(row, message, bodies);
    });
    const partlySearched = verdicts.filter((verdict) => verdict === VERDICT.notInStart).length;
    return { messages, ...page, partlySearched, unsearched: candidates.length - verdicts.length };
  }
}
