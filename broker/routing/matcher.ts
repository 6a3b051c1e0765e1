import type { DestinationKind } from '../contract/topology.ts';
import type { Properties, Table } from '../fields/index.ts';

/** The queue or exchange that a binding leads to, and its type. */
export interface Destination {
  readonly kind: DestinationKind;
  readonly type: string;
}

/** As much of a binding as matching needs. */
export interface Rule {
  readonly key: string;
  readonly arguments: Table;
  readonly destination: { readonly kind: Destination['kind']; readonly name: string };
}

/** As much of a message as matching needs. Properties are decoded only if a matcher reads them. */
export interface Subject {
  readonly properties: Properties;
}

/** The bindings of one exchange, indexed the way its type needs. */
export interface Matcher<R extends Rule> {
  /** Whether two messages with the same routing key can go different ways. */
  readonly variesByMessage: boolean;
  /** Throws if this type of exchange cannot have such a binding. */
  check?(key: string, args: Table, destination: Destination): void;
  add(rule: R): void;
  remove(rule: R): void;
  /** Appends the rules that match, each once. */
  match(routingKey: string, subject: Subject, into: R[]): void;
  /** For a type to which the routing key and those of CC and BCC are one key. */
  matchTogether?(keys: string[], into: R[]): void;
}
