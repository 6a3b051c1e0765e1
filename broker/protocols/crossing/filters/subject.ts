import { type Message, sectionsOf } from '../../../core/index.ts';
import { type PropertyName, type Sections, stringOf, type Value } from '../../../fields/amqp10/index.ts';

/**
 * What filters compare. An integer is a bigint and a float a number. Text and bytes alike are a string with one
 * character for each byte, since RabbitMQ compares both by their bytes. Undefined is null, or unknown.
 */
export type Scalar = boolean | bigint | number | string | undefined;

const DEFAULT_PRIORITY = 4;

/** A filter that cannot be applied. The consumer learns of it by the filter's absence from the broker's `attach`. */
export class InvalidFilter extends Error {}

export const byteString = (text: string | Buffer): string => Buffer.from(text).toString('latin1');

export function scalarOf(value: Value | undefined): Scalar {
  const content = value?.value;
  if (typeof content === 'string' || Buffer.isBuffer(content)) return byteString(content);
  if (typeof content === 'number')
    return value?.type === 'float' || value?.type === 'double' ? content : BigInt(content);
  return typeof content === 'object' ? undefined : content;
}

export const isNumeric = (value: Scalar): value is bigint | number =>
  typeof value === 'bigint' || typeof value === 'number';

/** An integer equals the float of the same value. */
export const equals = (a: Scalar, b: Scalar): boolean => (isNumeric(a) && isNumeric(b) ? a <= b && a >= b : a === b);

/** A message as filters read it. Each part is decoded once, however often an expression names it. */
export class Subject {
  readonly #message: Message;
  readonly #sections: Sections;
  readonly #scalars = new Map<Value | undefined, Scalar>();
  #applicationProperties: Map<string | undefined, Value> | undefined;

  constructor(message: Message) {
    this.#message = message;
    this.#sections = sectionsOf(message);
  }

  get priority(): Scalar {
    return BigInt(this.#message.envelope.priority ?? DEFAULT_PRIORITY);
  }

  property(name: PropertyName): Scalar {
    return this.#scalar(this.#sections.properties[name]);
  }

  has(key: string): boolean {
    return this.#find(key) !== undefined;
  }

  applicationProperty(key: string): Scalar {
    return this.#scalar(this.#find(key));
  }

  #find(key: string): Value | undefined {
    const pairs = this.#sections.applicationProperties;
    this.#applicationProperties ??= new Map(pairs.map(([name, value]) => [stringOf(name), value] as const).reverse());
    return this.#applicationProperties.get(key);
  }

  #scalar(value: Value | undefined): Scalar {
    if (!this.#scalars.has(value)) this.#scalars.set(value, scalarOf(value));
    return this.#scalars.get(value);
  }
}

export type Test = (subject: Subject) => boolean;
