import { decimalText, fitsType, fractionText, type Json, shortestFloat } from '#broker/contract';
import type { Consumer, Producer, SampleFile, Table } from '../contract/index.ts';
import type { Calls } from './calls.ts';
import { type FieldWriter, type Scalar, writeField, writeTable } from './fields.ts';
import { habitsOf, REMARKS, type Program } from './programs.ts';
import {
  about,
  bareCode,
  indenter,
  quote,
  quoteBase64,
  sampleFile,
  templateParts,
  type Known,
  type Lines,
} from './source.ts';

/* The plain Java and the Spring samples share this file. */

export const nest = indenter(4);

/** `Map.of` takes no more pairs than this, and no nulls. */
const MAP_OF_PAIRS = 10;

/** A `Date` counts milliseconds in a long. */
const LAST_DATE = 2n ** 63n / 1000n;

function fraction(type: 'Float' | 'Double', value: number): string {
  if (Number.isFinite(value)) return fractionText(value) + (type === 'Float' ? 'f' : '');
  return `${type}.${Number.isNaN(value) ? 'NaN' : value > 0 ? 'POSITIVE_INFINITY' : 'NEGATIVE_INFINITY'}`;
}

function scalar({ type, value }: Scalar, isNamed: boolean): string {
  switch (type) {
    case 'string':
    case 'boolean':
    case 'void':
      return JSON.stringify(value);
    case 'bytes':
    case 'bytestring':
      return `Base64.getMimeDecoder().decode(${quote(value)})`;
    case 'float':
      return fraction('Float', shortestFloat(value));
    case 'double':
      return fraction('Double', value);
    case 'decimal':
      // The client takes the digits for signed, so those past its range are written as a negative of the same bits.
      return value.digits >= 2 ** 31
        ? `BigDecimal.valueOf(${value.digits | 0}, ${value.scale})`
        : `new BigDecimal("${decimalText(value)}")`;
    case 'timestamp':
      // A long of the same bits is the nearest that the client can write.
      return value > LAST_DATE ? `${BigInt.asIntN(64, value)}L` : `new Date(${value * 1000n}L)`;
    case 'byte':
    case 'short':
      return `(${type}) ${value}`;
    default:
      return fitsType('int', value) && !(isNamed && type === 'long') ? String(value) : `${value}L`;
  }
}

const JAVA: FieldWriter = {
  scalar,
  // A lone null would be taken for the array of arguments itself.
  array: (items) => `Arrays.asList(${items.join(', ') === 'null' ? '(Object) null' : items.join(', ')})`,
  table: (entries, source) =>
    entries.length > MAP_OF_PAIRS || Object.values(source).includes(null)
      ? `new HashMap<String, Object>() {{ ${entries.map(([name, item]) => `put(${quote(name)}, ${item});`).join(' ')} }}`
      : `Map.of(${entries.map(([name, item]) => `${quote(name)}, ${item}`).join(', ')})`,
};

export const literal = (value: Json): string => writeField(value, JAVA);

export const table = (value: Table): string | undefined =>
  Object.keys(value).length > 0 ? writeTable(value, JAVA) : undefined;

export function template(text: string, known: Known): string {
  const parts = templateParts(text, known).map((part, index) => (index % 2 ? part : quote(part)));
  return parts.filter((part, index) => index === 0 || part !== '""').join(' + ');
}

export function className(words: readonly string[]): string {
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

export function block(head: string, ...lines: Lines[]): Lines {
  return [`${head} {`, nest(lines), '}'];
}

export function bodyBytes({ body, bodyEncoding }: Producer, known: Known): string {
  if (bodyEncoding === 'base64') return `Base64.getMimeDecoder().decode(${quoteBase64(body)})`;
  const text = template(body, known);
  return `${templateParts(body, known).length > 1 ? `(${text})` : text}.getBytes(StandardCharsets.UTF_8)`;
}

const stringList = (items: readonly string[]): string => `List.of(${items.map(quote).join(', ')})`;

/** These are the language's own, and so the same with any library. */
export const JAVA_STATEMENTS: Pick<Calls, 'comment' | 'readArguments' | 'loop' | 'every' | 'sleep' | 'print'> = {
  comment: '//',
  readArguments: (keys, count) => [
    `List<String> keys = args.length > 1 ? List.of(args[1]) : ${stringList(keys)};`,
    `long count = args.length > 0 ? Long.parseLong(args[0]) : ${count === 'keys' ? 'keys.size()' : count === Infinity ? 'Long.MAX_VALUE' : count};`,
  ],
  loop: ({ first, last, keys }, body) =>
    block(
      `for (long n = ${first}; n <= ${last}; n++)`,
      keys === 'keys'
        ? 'String key = keys.get((int) ((n - 1) % keys.size()));'
        : keys && `String key = ${stringList(keys)}.get((int) ((n - ${first}) % ${keys.length}));`,
      body,
    ),
  every: (period, statement) => `if (n % ${period} == 0) ${statement}`,
  sleep: (durationMs) => `Thread.sleep(${literal(Math.ceil(durationMs))});`,
  print: (...expressions) => {
    const spaced = expressions.map((each, index) => {
      if (index === expressions.length - 1) return each;
      return each.endsWith('"') ? `${each.slice(0, -1)} "` : `${each} + " "`;
    });
    return `System.out.println(${spaced.join(' + ')});`;
  },
};

/** The work on `text`, which throws `IllegalStateException` when it fails. */
export function workOnText(consumer: Consumer): Lines {
  const failIf = (condition: string, reason: string): string =>
    `if (${condition}) throw new IllegalStateException("${reason}");`;
  return [
    consumer.workMs > 0 &&
      `TimeUnit.MICROSECONDS.sleep(${literal(Math.round(consumer.workMs * 1000))}); // ${REMARKS.work}`,
    habitsOf(consumer).canFail && [
      consumer.parsesJson && [
        '// Parse it here with your JSON library. This only looks at its ends.',
        failIf('!text.strip().matches("(?s)\\\\{.*}|\\\\[.*]")', 'not JSON'),
      ],
      consumer.failOn && failIf(`text.contains(${quote(consumer.failOn)})`, 'cannot process this message'),
      consumer.failureRate > 0 && failIf(`Math.random() < ${consumer.failureRate}`, 'a random failure'),
    ],
  ];
}

/** Writes the body of a consumer's handler, which calls `work` and settles the delivery. */
export function handler(
  { actor: consumer, firstAnswer }: Program<Consumer>,
  { settle }: Calls,
  write: { work: string; isFirst: string; failures: string; park: (queue: string) => Lines },
): Lines {
  const { acks, canFail } = habitsOf(consumer);
  const { giveUp } = consumer;
  const ack = settle({ how: 'ack', requeue: false });
  const reject = settle({ how: 'reject', requeue: consumer.onFailure === 'requeue' });
  const recover = giveUp && [
    `if (${write.failures} < ${giveUp.attempts}) {`,
    nest(reject),
    block('} else', about(`queue:${giveUp.queue}`, write.park(giveUp.queue)), ack),
  ];
  return [
    firstAnswer && block(`if (${write.isFirst})`, settle(firstAnswer), 'return;'),
    acks === 'before' && ack,
    'try {',
    nest(write.work, acks === 'after' && ack, acks === 'never' && `// ${REMARKS.never}`),
    canFail && [
      '} catch (IllegalStateException error) {',
      nest('System.out.println("Failed: " + error.getMessage());', acks === 'after' && (recover ?? reject)),
    ],
    block('} catch (InterruptedException error)', 'Thread.currentThread().interrupt();'),
  ];
}

const JDK_CLASSES = {
  'java.io': ['IOException'],
  'java.math': ['BigDecimal'],
  'java.net': ['URI'],
  'java.nio.charset': ['StandardCharsets'],
  'java.util': ['ArrayList', 'Arrays', 'Base64', 'Date', 'HashMap', 'HashSet', 'List', 'Map', 'Set', 'UUID'],
  'java.util.concurrent': ['CompletableFuture', 'ConcurrentHashMap', 'Semaphore', 'TimeUnit'],
};

/** A file that imports whichever of the given classes, and of the JDK's, its code mentions. */
export function javaFile(
  facts: Omit<Parameters<typeof sampleFile>[0], 'language'>,
  header: Lines,
  classes: Record<string, string[]>,
  lines: Lines,
): SampleFile {
  const file = { ...facts, language: 'java' } as const;
  const code = bareCode(lines);
  const imports = Object.entries({ ...JDK_CLASSES, ...classes }).flatMap(([home, names]) =>
    names.filter((name) => new RegExp(`(?<![\\w.])${name}\\b`).test(code)).map((name) => `import ${home}.${name};`),
  );
  return sampleFile(file, header, '', imports.sort(), '', lines);
}

/** The file of a program that runs straight from its source. */
export function javaProgram({ words, actor }: Program, classes: Record<string, string[]>, lines: Lines): SampleFile {
  const path = `${className(words)}.java`;
  const run = `java "-Dfile.encoding=UTF-8" -cp "lib/*" ${path}`;
  return javaFile({ path, run, actor: actor?.name }, false, classes, lines);
}
