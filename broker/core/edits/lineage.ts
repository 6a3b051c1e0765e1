import { randomUUID } from 'node:crypto';

/*
 * A lineage tells an undo whether an object is still the one that its edit left. One that is deleted and declared
 * again starts another, however alike the two are, unless it is an undo that brings it back. None outlives the run.
 */
const lineages = new WeakMap<object, string>();

/** The subject is a queue, an exchange or a binding, or the declaration from which an edit will make one. */
export function lineageOf(subject: object): string {
  const lineage = lineages.get(subject) ?? randomUUID();
  lineages.set(subject, lineage);
  return lineage;
}

export function continueLineage(subject: object, lineage: string | undefined): void {
  if (lineage !== undefined) lineages.set(subject, lineage);
}

/** Only a lineage that has been asked for can be asked for again, so an edit without an undo pays for none. */
export function inheritLineage(subject: object, from: object): void {
  continueLineage(subject, lineages.get(from));
}
