import { englishFindingWords, kindOf } from '../../contract/coach/finding-text.ts';
import type { Facts, Finding, FindingCode, FindingVariant, Hint } from '../../contract/index.ts';
import type { Broker, Exchange, Queue, Vhost } from '../../core/index.ts';
import type { ClientProfile } from '../clients.ts';
import { isApplicable } from './fixes.ts';

/** Notes and alerts each have this limit. Past it, the one that has been quiet longest goes. */
const MOST_KEPT = 500;
const FLUSH_MS = 25;
const MUTES_SECTION = 'muted-findings';

export type Advice = Partial<Pick<Finding, 'hints' | 'comparison' | 'fix'>> & { variant?: FindingVariant };

export interface Report extends Advice {
  code: FindingCode;
  vhost: { name: string } | undefined;
  client?: ClientProfile;
  queue?: string;
  exchange?: string;
  /** Tells it from others with the same code, queue and exchange. Without either of those, the program does too. */
  subject?: string;
  message?: number;
  reply?: Finding['reply'];
  facts?: Facts;
  /** It is added to the finding's count, and is 1 unless given. */
  count?: number;
  /** Advice that takes work is asked for once, and only if someone looks. */
  advise?: () => Advice;
  /**
   * It is asked about once a second. A finding that is over takes its code's `over` words or, if there are none, is
   * withdrawn. A restart makes new queues and exchanges, so look them up by name.
   */
  isOver?: (vhost: Vhost | undefined) => boolean;
  /** It is asked as often, so that the advice gives these facts as they are now. */
  liveFacts?: (vhost: Vhost | undefined) => Facts;
}

export interface FindingListener {
  changed(vhost: string | null, view: () => Finding): void;
  removed(vhost: string | null, id: string): void;
  alerted?: (finding: Finding) => void;
}

/** A detector keeps a finding's case, to add to its count without building another report. */
export interface Case {
  readonly key: string;
  finding: Finding;
  client: ClientProfile | undefined;
  advise: Report['advise'];
  isOver: Report['isOver'];
  liveFacts: Report['liveFacts'];
  later: Hint[];
  isOpen: boolean;
  isChanged: boolean;
  isAlerted: boolean;
}

/** Every run of a script gets another generated name, for what is the same queue to its author. */
export function steadyName(queue: string): string {
  return queue.startsWith('amq.gen-') ? 'amq.gen-…' : queue;
}

export function placeOf({ vhost, kind, name }: Queue | Exchange): Pick<Report, 'vhost' | 'queue' | 'exchange'> {
  return { vhost, [kind]: name };
}

function keyOf({ code, vhost, queue, exchange, subject, client: profile }: Report): string {
  const program = (queue ?? exchange) === undefined ? profile?.program : undefined;
  return JSON.stringify([vhost?.name, code, queue && steadyName(queue), exchange, subject, program]);
}

/** Holds the findings: counts repeats, bounds them, remembers mutes on disk, and tells of changes in batches. */
export class Findings {
  /** These are the latest errors and losses that went with their vhosts. */
  readonly ofDeletedVhosts: Finding[] = [];
  readonly #broker: Broker;
  readonly #listener: FindingListener;
  /** Both are in the order in which they were last reported. */
  readonly #notes = new Map<string, Case>();
  readonly #alerts = new Map<string, Case>();
  readonly #muted: Map<string, string | null>;
  readonly #changed: Case[] = [];
  /** Every declaration looks for findings to withdraw, and making a key takes longer than asking this. */
  readonly #reportedCodes = new Set<FindingCode>();
  #lastId = 0;

  constructor(broker: Broker, listener: FindingListener) {
    this.#broker = broker;
    this.#listener = listener;
    const stored = broker.store.definitions.values(MUTES_SECTION) as { key: string; vhost: string | null }[];
    this.#muted = new Map(stored.map(({ key, vhost }) => [key, vhost]));
  }

  report(report: Report): Case {
    const { code, client: profile, count = 1 } = report;
    const key = keyOf(report);
    const table = this.#tableOf(code);
    const known = table.get(key);
    const now = Date.now();
    const finding: Finding = {
      id: known?.finding.id ?? String(++this.#lastId),
      kind: kindOf(code),
      code,
      variant: report.variant ?? null,
      isOver: false,
      vhost: report.vhost?.name ?? null,
      count: Math.max(1, (known?.finding.count ?? 0) + count),
      firstAt: known?.finding.firstAt ?? now,
      lastAt: now,
      muted: this.#muted.has(key),
      client: profile ? { id: profile.view.id, name: profile.view.name } : null,
      queue: report.queue ?? null,
      exchange: report.exchange ?? null,
      message: report.message || (known?.finding.message ?? null),
      reply: report.reply ?? null,
      facts: report.facts ?? {},
      hints: report.hints ?? [],
      comparison: report.comparison ?? [],
      fix: report.fix ?? null,
    };
    const base = known ?? { key, isOpen: true, isChanged: false, isAlerted: false };
    const { advise, isOver, liveFacts } = report;
    const current: Case = Object.assign(base, { finding, client: profile, advise, isOver, liveFacts, later: [] });
    this.#reportedCodes.add(code);
    table.delete(key);
    table.set(key, current);
    const [oldest] = table.size > MOST_KEPT ? table.values() : [];
    this.withdraw(oldest);
    this.add(current, 0);
    return current;
  }

  /** Raises a count, cheaply enough to do for every message. */
  add(current: Case, count: number): void {
    current.finding.count += count;
    if (current.isChanged) return;
    current.isChanged = true;
    if (count > 0) current.finding.lastAt = Date.now();
    if (this.#changed.push(current) === 1) setTimeout(() => this.#broker.guard(() => this.flush()), FLUSH_MS).unref();
  }

  /** Adds a hint, in place of an earlier one with its code. */
  amend(current: Case, hint: Hint): void {
    current.later = [...current.later.filter(({ code }) => code !== hint.code), hint];
    this.add(current, 0);
  }

  /** Brings what each finding says of the present up to date. */
  review(): void {
    for (const current of this.#all()) this.#broker.guard(() => this.#reviewOne(current));
  }

  find(report: Report): Case | undefined {
    return this.#reportedCodes.has(report.code) ? this.#tableOf(report.code).get(keyOf(report)) : undefined;
  }

  withdraw(current: Case | undefined): void {
    if (!current?.isOpen) return;
    current.isOpen = false;
    this.#tableOf(current.finding.code).delete(current.key);
    this.#listener.removed(current.finding.vhost, current.finding.id);
  }

  list(): Finding[] {
    return this.#all().map(view);
  }

  visibleIn(vhost: string): Finding[] {
    return this.#all()
      .filter(({ finding }) => (finding.vhost ?? vhost) === vhost)
      .map(view);
  }

  get(id: string): Finding | undefined {
    const current = this.#withId(id);
    return current && view(current);
  }

  dismiss(id: string): void {
    this.withdraw(this.#withId(id));
  }

  mute(id: string, isMuted: boolean): void {
    const current = this.#withId(id);
    if (!current) return;
    const { key, finding } = current;
    finding.muted = isMuted;
    if (isMuted) {
      this.#muted.set(key, finding.vhost);
      this.#broker.store.definitions.put(MUTES_SECTION, key, { key, vhost: finding.vhost });
    } else this.#unmute(key);
    this.add(current, 0);
  }

  forget(vhost: string): void {
    const cases = this.#all().filter(({ finding }) => finding.vhost === vhost);
    for (const current of cases) this.withdraw(current);
    for (const [key, mutedIn] of this.#muted) if (mutedIn === vhost) this.#unmute(key);
    this.ofDeletedVhosts.push(...cases.filter(({ finding }) => finding.kind !== 'note').map(view));
    this.ofDeletedVhosts.splice(0, this.ofDeletedVhosts.length - MOST_KEPT);
  }

  /** Tells of the changes so far, which would otherwise wait a moment for more. */
  flush(): void {
    for (const current of this.#changed.splice(0)) {
      current.isChanged = false;
      if (!current.isOpen) continue;
      const { vhost, kind, muted } = current.finding;
      this.#listener.changed(vhost, () => view(current));
      if (!current.isAlerted && kind !== 'note' && !muted) this.#listener.alerted?.(view(current));
      current.isAlerted = true;
    }
  }

  #reviewOne(current: Case): void {
    const { finding } = current;
    const vhost = finding.vhost === null ? undefined : this.#broker.vhosts.get(finding.vhost);
    if (finding.vhost !== null && !vhost?.running) return;
    const isOver = current.isOver?.(vhost) ?? false;
    if (isOver && !englishFindingWords.findings[finding.code].over) return this.withdraw(current);
    const live = current.liveFacts?.(vhost) ?? {};
    const fix = finding.fix && vhost && isApplicable(vhost, finding.fix) ? finding.fix : null;
    const areFactsSame = Object.entries(live).every(([name, value]) => finding.facts[name] === value);
    if (areFactsSame && isOver === finding.isOver && fix === finding.fix) return;
    Object.assign(finding, { isOver, fix, facts: { ...finding.facts, ...live } });
    this.add(current, 0);
  }

  #unmute(key: string): void {
    if (this.#muted.delete(key)) this.#broker.store.definitions.delete(MUTES_SECTION, key);
  }

  #tableOf(code: FindingCode): Map<string, Case> {
    return kindOf(code) === 'note' ? this.#notes : this.#alerts;
  }

  #all(): Case[] {
    return [...this.#alerts.values(), ...this.#notes.values()];
  }

  #withId(id: string): Case | undefined {
    return this.#all().find(({ finding }) => finding.id === id);
  }
}

function view(current: Case): Finding {
  Object.assign(current.finding, current.advise?.());
  current.advise = undefined;
  const { hints, fix, isOver } = current.finding;
  return { ...current.finding, hints: [...hints, ...current.later], fix: isOver ? null : fix };
}
