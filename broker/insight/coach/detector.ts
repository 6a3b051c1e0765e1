import type { Broker, ChannelView, ConnectionView, Observer, Vhost } from '../../core/index.ts';
import type { AmqpError, Method } from '../../protocol/index.ts';
import type { Clients } from '../clients.ts';
import type { Case, Findings, Report } from './findings.ts';
import type { Memory } from './memory.ts';
import type { Habits } from './readiness.ts';

export interface Tools {
  broker: Broker;
  clients: Clients;
  findings: Findings;
  memory: Memory;
  habits: Habits;
}

export interface Refusal {
  connection: ConnectionView;
  channel: ChannelView | undefined;
  error: AmqpError;
  method: Method | undefined;
}

/** The coach adds the vhost, the client and the reply, and offers the facts `method`, `channel` and `user`. */
export type Diagnosis = Omit<Report, 'vhost'> & { reported?: (current: Case) => void };

/** A detector watches the broker through the observer's hooks, and may have these two besides. */
export interface Detection extends Observer {
  /** Explains a refusal, or leaves it to the next detector. */
  diagnose?: (refusal: Refusal) => Diagnosis | undefined;
  /** Called about once a second. Each note it yields stands until it is no longer yielded. */
  survey?: (vhost: Vhost) => Iterable<Report>;
}

export type Detector = (tools: Tools) => Detection;
