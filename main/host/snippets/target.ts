import type { Endpoint } from '#broker/contract';

/** Where a snippet connects. */
export interface Target {
  endpoint: Endpoint;
  url: string;
  /** Absent for a plain connection. */
  tls?: { caFile: string };
}

/** Not `hello`, which RabbitMQ's tutorials declare with other arguments. */
export const QUEUE = 'warren.hello';

/** JSON's string syntax is also JavaScript's, Python's, Java's, Go's, C's and YAML's. */
export const quote = (text: string): string => JSON.stringify(text);
