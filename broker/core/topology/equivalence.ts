import { erlangTerm, type Field, fieldKey, Refusal, type Table, TYPE_NAMES } from '../../fields/index.ts';
import { describe, type Resource } from '../access/names.ts';

function inequivalent(resource: Resource, argument: string, received: string, current: string): Refusal {
  const text = `inequivalent arg '${argument}' for ${describe(resource)}: received ${received} but current is ${current}`;
  const { kind, name } = resource;
  return new Refusal('PRECONDITION_FAILED', text, { rule: 'inequivalent', kind, name, argument });
}

const quoted = (field: Field): string =>
  `'${field.type === 'S' || field.type === 'x' ? field.value.toString() : erlangTerm(field)}'`;

const plain = (field: Field): string => (field.type === 'V' ? 'none' : quoted(field));

const typed = (field: Field | undefined): string =>
  field ? `the value ${quoted(field)} of type '${TYPE_NAMES[field.type]}'` : 'none';

export function assertSame<T>(resource: Resource, name: string, received: T, current: T): void {
  if (received !== current) throw inequivalent(resource, name, `'${String(received)}'`, `'${String(current)}'`);
}

/** Compares the named arguments alone, and by value: a wider integer or an unknown key is no difference. */
export function assertSameArguments(
  resource: Resource,
  names: Iterable<string>,
  received: Table,
  current: Table,
): void {
  for (const name of names) {
    const [theirs, ours] = [received.get(name), current.get(name)];
    if (theirs && ours) {
      if (fieldKey(theirs) !== fieldKey(ours)) throw inequivalent(resource, name, plain(theirs), plain(ours));
    } else if (theirs ?? ours) {
      throw inequivalent(resource, name, typed(theirs), typed(ours));
    }
  }
}
