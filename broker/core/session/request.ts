import type { Table } from '../../fields/index.ts';
import type { Subscription } from '../queue/consumer.ts';
import type { BindingDeclaration } from '../topology/exchange-operations.ts';

interface Declaration {
  /** A passive declaration only asks whether the thing is there. */
  passive: boolean;
  durable: boolean;
  autoDelete: boolean;
  arguments: Table;
}

/** A client may ask for these things, which are named in no protocol's words. */
export interface Requests {
  'declare-queue': Declaration & { queue: string; exclusive: boolean; namePrefix?: string };
  'declare-exchange': Declaration & { exchange: string; type: string; internal: boolean };
  'delete-queue': { queue: string; ifUnused: boolean; ifEmpty: boolean };
  'delete-exchange': { exchange: string; ifUnused: boolean };
  bind: BindingDeclaration;
  unbind: BindingDeclaration;
  purge: { queue: string };
  /** An empty tag asks for a generated one. */
  subscribe: Omit<Subscription, 'prefetch'> & {
    queue: string;
    /** The front end has left these out, for the reason given or else because the queue takes none. */
    ignoredFilters?: { name: string; why?: string }[];
  };
  get: { queue: string; noAck: boolean };
  /** A shared prefetch spans the session's consumers. Any other is for each that starts from now on. */
  prefetch: { count: number; shared: boolean };
}

type Bare = 'publish' | 'cancel' | 'recover' | 'confirm' | 'begin' | 'commit' | 'rollback';

/** Write `action` before a spread: a key added after one gives each object a hidden class of its own in V8. */
export type SessionRequest =
  { [Action in keyof Requests]: { action: Action } & Requests[Action] }[keyof Requests] | { action: Bare };

const requests = new WeakMap<Error, SessionRequest>();

/** Notes which request an error refuses, for whoever explains it, and returns the error. */
export function refusing(request: SessionRequest, error: unknown): unknown {
  if (error instanceof Error) requests.set(error, request);
  return error;
}

/** It is undefined for what a front end refused by itself. */
export const requestOf = (error: Error): SessionRequest | undefined => requests.get(error);
