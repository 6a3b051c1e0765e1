import type { Consumer, Producer, SampleFile } from '../contract/index.ts';
import type { Calls } from './calls.ts';
import { writeField } from './fields.ts';
import { PYTHON } from './pika-fields.ts';
import { habitsOf, REMARKS, type Program } from './programs.ts';
import { bareCode, indenter, list, quote, sampleFile, templateParts, type Known, type Lines } from './source.ts';

/* The samples of both Python clients share this file. */

export const nest = indenter(4);

/** The system's Python may refuse to install elsewhere, and a virtual environment has other paths on Windows. */
export const pipInstall = (name: string): string => `python3 -m pip install --target . ${name}`;

export const UNBUFFERED = 'sys.stdout.reconfigure(line_buffering=True)  # Shows each line at once, even in a pipe.';

export function keywords(values: Record<string, string | number | boolean | undefined>): string {
  return list(
    Object.entries(values).map(
      ([name, value]) => value !== undefined && value !== false && `${name}=${value === true ? 'True' : value}`,
    ),
  );
}

export function template(text: string, known: Known): string {
  const parts = templateParts(text, known);
  return parts.length === 1
    ? quote(parts.join(''))
    : `f${quote(parts.map((part, index) => (index % 2 ? `{${part}}` : part.replace(/[{}]/g, '$&$&'))).join(''))}`;
}

/** These are the language's own, and so the same with any library. */
export const PYTHON_STATEMENTS: Pick<Calls, 'comment' | 'readArguments' | 'loop' | 'every' | 'print'> = {
  comment: '#',
  readArguments: (keys, count) => [
    `keys = sys.argv[2:3] or ${writeField([...keys], PYTHON)}`,
    `count = int(sys.argv[1]) if len(sys.argv) > 1 else ${count === 'keys' ? 'len(keys)' : count === Infinity ? 'sys.maxsize' : count}`,
  ],
  loop: ({ first, last, keys }, body) => [
    `for n in range(${first}, ${last} + 1):`,
    nest(
      keys === 'keys'
        ? 'key = keys[(n - 1) % len(keys)]'
        : keys && `key = ${writeField([...keys], PYTHON)}[(n - ${first}) % ${keys.length}]`,
      body,
    ),
  ],
  every: (period, statement) => [`if n % ${period} == 0:`, nest(statement)],
  print: (...expressions) => `print(${list(expressions)})`,
};

/** Writes a caller. `listen` sets up what fills `replies`, and `poll` lets that run for a moment. */
export function callerWith(
  producer: Producer,
  write: { request: Lines; poll: Lines; listen: Lines },
): ReturnType<Calls['caller']> {
  return {
    before: [
      'replies = {}',
      ['', '', 'def request(key, n):'],
      nest('correlation_id = str(uuid.uuid4())', write.request, 'return correlation_id'),
      ['', '', 'def wait_for(correlation_id):'],
      nest(
        `deadline = time.monotonic() + ${producer.timeoutMs / 1000}`,
        'while correlation_id not in replies and time.monotonic() < deadline:',
        nest(write.poll),
        'print("Reply:", replies.pop(correlation_id, b"none in time").decode(errors="replace"))',
      ),
      '',
      write.listen,
    ],
    round:
      producer.calls === 'series'
        ? ['for key in keys:', nest('wait_for(request(key, n))')]
        : ['for correlation_id in [request(key, n) for key in keys]:', nest('wait_for(correlation_id)')],
  };
}

/** The work on `body`, which raises `ValueError` when it fails. `id` is the message's, and `results` are published last. */
export function workOnBody(consumer: Consumer, write: { id: string; sleep: string; results: Lines }): Lines {
  const failIf = (condition: string, reason: string): Lines => [
    `if ${condition}:`,
    nest(`raise ValueError("${reason}")`),
  ];
  return [
    'text = body.decode(errors="replace")',
    'print("Received:", text)',
    consumer.idempotent && [`if ${write.id} in done_ids:`, nest('return')],
    consumer.workMs > 0 && `${write.sleep}(${consumer.workMs / 1000})  # ${REMARKS.work} It keeps heartbeats going.`,
    habitsOf(consumer).canFail && [
      consumer.parsesJson && 'json.loads(text)',
      consumer.failOn && failIf(`${quote(consumer.failOn)} in text`, 'cannot process this message'),
      consumer.failureRate > 0 && failIf(`random.random() < ${consumer.failureRate}`, 'a random failure'),
    ],
    write.results,
    consumer.idempotent && [`if ${write.id}:`, nest(`done_ids.add(${write.id})`)],
  ];
}

/** Writes a consumer's handler, which calls `work` and settles the delivery. */
export function handler(
  { actor: consumer, firstAnswer }: Program<Consumer>,
  { settle }: Calls,
  write: { work: string; isFirst: string; deaths: string; park: (queue: string) => Lines },
): Lines {
  const { acks, canFail } = habitsOf(consumer);
  const { giveUp } = consumer;
  const ack = settle({ how: 'ack', requeue: false });
  const attempt = [write.work, acks === 'after' && ack, acks === 'never' && `# ${REMARKS.never}`];
  const reject = settle({ how: 'reject', requeue: consumer.onFailure === 'requeue' });
  const recover = giveUp && [
    `deaths = ${write.deaths}`,
    `failures = 1 + sum(d["count"] for d in deaths if d["queue"] == ${quote(consumer.queue)} and d["reason"] == "rejected")`,
    `if failures < ${giveUp.attempts}:`,
    nest(reject),
    'else:',
    nest({ lines: write.park(giveUp.queue), subject: `queue:${giveUp.queue}` }, ack),
  ];
  return [
    firstAnswer && [`if ${write.isFirst}:`, nest(`return ${settle(firstAnswer)}`)],
    acks === 'before' && ack,
    canFail
      ? [
          'try:',
          nest(attempt),
          'except ValueError as error:',
          nest('print("Failed:", error)', acks === 'after' && (recover ?? reject)),
        ]
      : attempt,
  ];
}

/** Runs a session again a second after each of these errors. */
export function reconnecting(session: Lines, errors: string): Lines {
  const retry = nest('print("Reconnecting:", repr(error))', 'time.sleep(1)');
  return ['while True:', nest('try:', nest(session), `except ${errors} as error:`, retry)];
}

const MODULES = [
  ...['base64', 'collections', 'datetime', 'decimal', 'json', 'os', 'random', 'struct', 'sys', 'time'],
  ...['urllib.parse', 'uuid'],
];

/** A program's file, which imports the standard modules that its code mentions. `header` is given that code. */
export function pythonFile({ words, actor }: Program, header: (code: string) => Lines, lines: Lines): SampleFile {
  const path = `${words.join('_')}.py`;
  const code = bareCode(lines);
  const imports = MODULES.filter((module) => new RegExp(`\\b${module}\\.\\w`).test(code));
  const facts = { path, language: 'python', run: `python3 ${path}`, actor: actor?.name } as const;
  return sampleFile(
    facts,
    imports.map((module) => `import ${module}`),
    '',
    header(code),
    '',
    lines,
  );
}
