import type { Ports, TlsStatus } from '../../contract/index.ts';
import type { Broker, Observer, Refused, Vhost } from '../../core/index.ts';
import type { Rule } from '../../fields/index.ts';
import type { ClientProfiles } from '../clients.ts';
import type { Case, Findings, Report } from './findings.ts';
import type { Habits } from './habits.ts';
import type { Memory } from './memory.ts';

/** The broker can be reached here. A listener that is off has port 0. */
export interface Listeners {
  ports: Ports;
  tls: TlsStatus;
}

export interface Tools {
  broker: Broker;
  profiles: ClientProfiles;
  findings: Findings;
  memory: Memory;
  habits: Habits;
  listeners: () => Listeners;
}

/** A detector watches the broker through the observer's hooks, and may survey it besides. */
export interface Detection extends Observer {
  /** It is called about once a second, or less with hundreds of clients. Each note that it yields stands until it is no longer yielded. */
  survey?: (vhost: Vhost) => Iterable<Report>;
}

export type Detector = (tools: Tools) => Detection;

/**
 * The coach adds the vhost, the client and the reply, and offers the facts `method`, `channel` and `user`, and the
 * error's `name`, `argument` and `value`.
 */
export type Diagnosis = Omit<Report, 'vhost'> & { reported?: (current: Case) => void };

/** Undefined leaves the refusal to the words that guess at no cause, and null says that it has been told already. */
export type Diagnose = (refusal: Refused, tools: Tools) => Diagnosis | undefined | null;

export type Diagnoses = Partial<Record<Rule, Diagnose>>;
