import { lineIn } from './stack.ts';

/** By the class and method ids of AMQP, the calls of amqplib that send that method. */
const SENDERS: Record<string, string[]> = {
  '40.10': ['assertExchange', 'checkExchange'],
  '40.20': ['deleteExchange'],
  '40.30': ['bindExchange'],
  '40.40': ['unbindExchange'],
  '50.10': ['assertQueue', 'checkQueue'],
  '50.20': ['bindQueue'],
  '50.30': ['purgeQueue'],
  '50.40': ['deleteQueue'],
  '50.50': ['unbindQueue'],
  '60.10': ['prefetch'],
  '60.20': ['consume'],
  '60.40': ['publish', 'sendToQueue'],
  '60.70': ['get'],
  '60.80': ['ack', 'ackAll'],
  '60.90': ['reject'],
  '60.120': ['nack', 'nackAll'],
};
/** A nack names no method, and amqplib words it like this. It is the answer to a publish. */
const NACKED = 'message nacked';
const KEPT_CALLS = 100;

interface Call {
  /** These are the queues, exchanges and keys among its arguments. */
  names: string[];
  site: Error;
}

const calls = new Map<string, Call[]>();

/**
 * The broker refuses a call long after it has returned, so the error's stack holds no line of the program. This makes
 * a class of channels remember where its latest calls came from, and changes nothing else about them.
 */
export function recordCallSites(prototype: Record<string, (...args: unknown[]) => unknown>): void {
  for (const [ids, methods] of Object.entries(SENDERS)) {
    const recent = calls.get(ids) ?? [];
    calls.set(ids, recent);
    for (const method of methods) {
      const original = prototype[method];
      prototype[method] = function (...args): unknown {
        const names = args.filter((arg) => typeof arg === 'string');
        if (recent.push({ names, site: new Error() }) > KEPT_CALLS) recent.shift();
        return original?.apply(this, args);
      };
    }
  }
}

/** Returns the line that threw an error, or else the line whose call the broker refused. */
export function lineToBlame(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  const { classId, methodId } = error as { classId?: number; methodId?: number };
  const recent = calls.get(error.message === NACKED ? '60.40' : `${classId ?? 0}.${methodId ?? 0}`) ?? [];
  const named = recent.findLast(({ names }) => names.some((name) => name && error.message.includes(`'${name}'`)));
  return lineIn(error) ?? lineIn((named ?? recent.at(-1))?.site);
}
