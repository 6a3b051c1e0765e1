import { describe, type Resource, type Session } from '../../../core/index.ts';
import { map, type Pair, string, stringOf, type Value } from '../../../fields/amqp10/index.ts';
import { EMPTY_TABLE, Refusal, type RefusalFacts, type Table } from '../../../fields/index.ts';
import { tableOf } from '../tables.ts';
import { binaryTerm, unquote } from '../links/addresses.ts';
import { valueText } from '../wire/value-text.ts';

export interface Call {
  session: Session;
  /** This is the path's second segment, as it came. */
  segment: string;
  query: URLSearchParams;
  body: Value;
  /** It may be called later, when the change is on disk. */
  respond: (status: number, body?: Value) => void;
}

/** A refusal that names its own status. */
export class BadRequest extends Refusal {
  readonly status: number;

  constructor(text: string, status = 400, facts: RefusalFacts = { rule: 'link-protocol' }) {
    super('PRECONDITION_FAILED', text, facts);
    this.status = status;
  }
}

export function nameIn(segment: string): string {
  const name = unquote(segment);
  if (name === undefined) throw new BadRequest(`failed to normalize URI: '${segment}' is not percent-encoded UTF-8`);
  return name;
}

export function checkNoLineBreak(name: string): void {
  if (/[\r\n]/.test(name))
    throw new BadRequest(`Bad name '${name}': line feed and carriage return characters not allowed`);
}

export function checkNotReserved(resource: Resource): void {
  const { kind, name } = resource;
  if (name.startsWith('amq.'))
    throw new BadRequest(`${describe(resource)} starts with reserved prefix 'amq.'`, 403, {
      rule: 'reserved-name',
      kind,
      name,
    });
}

const termOf = (value: Value): string =>
  value.type === 'string' ? `{utf8,${binaryTerm(stringOf(value) ?? '')}}` : valueText(value);

type Properties = Record<string, boolean | string | Table | undefined>;

/** Reads a map whose keys are those of `defaults`, and whose values have their types. An undefined default is text. */
export function readBody<Read extends Properties>(body: Value, what: string, defaults: Read): Read {
  if (body.type !== 'map') throw new BadRequest('the body of the request must be a map');
  const read: Properties = { ...defaults };
  for (const [key, value] of body.value) {
    const name = stringOf(key) ?? '';
    const usual = defaults[name];
    const type = usual === EMPTY_TABLE ? 'map' : typeof (usual ?? '');
    if (!Object.hasOwn(defaults, name) || value.type !== type)
      throw new BadRequest(`bad ${what} {${termOf(key)},${termOf(value)}}`);
    read[name] = value.type === 'map' ? tableOf(value.value) : (stringOf(value) ?? value.value === true);
  }
  return read as Read;
}

export const mapOf = (fields: Record<string, Value>): Value =>
  map(Object.entries(fields).map(([name, value]): Pair => [string(name), value]));
