import type { Case, Findings, Report } from './findings.ts';

/**
 * Counts one kind of loss exactly, at any rate. Only a traced message, or the first at its place, is described;
 * the rest add one to the count of that place's finding.
 */
export class LossCounter {
  readonly #findings: Findings;
  readonly #cases = new WeakMap<object, Case>();

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  count(place: object, traceId: number, describe: () => Report): Case {
    let current = this.#cases.get(place);
    if (traceId === 0 && current?.isOpen) this.#findings.add(current, 1);
    else this.#cases.set(place, (current = this.#findings.report({ ...describe(), message: traceId })));
    return current;
  }
}
