import { annotate, type Disposition as Ending, type Entry, type Session } from '../../core/index.ts';
import { isInteger, long, type Pair, string, stringOf, type Value } from '../../fields/amqp10/index.ts';
import { ACCEPTED, compositeOf, type Disposition, serialDifference } from './codec/index.ts';
import { Violation } from './errors.ts';

type Settlement = [ending: Ending, prepare?: (entry: Entry) => void];

/** RabbitMQ keeps an added annotation's value and forgets its exact type. */
function widened(value: Value): Value {
  if (value.type === 'symbol') return string(value.value);
  const isWhole = value.type === 'timestamp' || (isInteger(value) && Number(value.value) < 2 ** 63);
  return isWhole ? long(value.value as number | bigint) : value;
}

function settlementOf(state: Value | undefined): Settlement {
  const outcome = compositeOf(state);
  const kind = outcome?.kind;
  if (kind === 'accepted') return ['ack'];
  if (kind === 'rejected') return ['reject'];
  if (kind === 'released') return ['requeue'];
  if (outcome?.kind !== 'modified')
    throw new Violation('session', 'invalid-field', `Unrecognised state: ${kind ?? 'undefined'} in DISPOSITION`);
  const { deliveryFailed, undeliverableHere, messageAnnotations: pairs = [] } = outcome.fields;
  if (pairs.some(([key]) => key.type !== 'symbol' || !stringOf(key)?.startsWith('x-')))
    throw new Violation('session', 'invalid-field', "the annotations of 'modified' must be symbols that start with x-");
  const ending = undeliverableHere ? 'reject' : deliveryFailed ? 'fail' : 'requeue';
  const added = pairs.map(([key, value]): Pair => [key, widened(value)]);
  return added.length === 0 ? [ending] : [ending, (entry) => annotate(entry, added)];
}

/** Gives the client's outcome to its unsettled deliveries in the range. A delivery's id is its tag less one. */
export function settle({ deliveries }: Session, { first, last = first, state }: Disposition): void {
  const firstTag = deliveries.lastTag + serialDifference(first + 1, deliveries.lastTag);
  const lastTag = firstTag + ((last - first) >>> 0);
  if (state === ACCEPTED) deliveries.settleRange(firstTag, lastTag, 'ack');
  else deliveries.settleRange(firstTag, lastTag, ...settlementOf(state));
}
