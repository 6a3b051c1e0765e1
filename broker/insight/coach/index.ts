import type { Finding } from '../../contract/index.ts';
import type { Broker, Observer } from '../../core/index.ts';
import type { Clients } from '../clients.ts';
import type { Detection, Diagnosis, Refusal } from './detector.ts';
import { DETECTORS } from './detectors/index.ts';
import { type ListenerMistake, reportListenerMistake } from './detectors/wrong-port.ts';
import { type Case, type FindingListener, Findings, type Report } from './findings.ts';
import { Memory } from './memory.ts';
import { Habits } from './readiness.ts';

export type { ListenerMistake };

const SURVEY_MS = 1000;
/** Of one detector's standing notes in one vhost. Ten thousand queues with the same habit need no more. */
const MOST_STANDING = 50;

/** Runs the detectors. It only watches: what a client is told stays RabbitMQ's reply, word for word. */
export class Coach {
  readonly findings: Findings;
  readonly habits = new Habits();
  readonly observers: Observer[];
  readonly #broker: Broker;
  readonly #clients: Clients;
  readonly #detections: Detection[];
  readonly #timer: NodeJS.Timeout;
  #standing = new Set<Case>();

  constructor(broker: Broker, clients: Clients, listener: FindingListener) {
    this.#broker = broker;
    this.#clients = clients;
    this.findings = new Findings(broker, listener);
    const memory = new Memory(clients);
    this.#detections = DETECTORS.map((detector) =>
      detector({ broker, clients, memory, findings: this.findings, habits: this.habits }),
    );
    const own: Observer = {
      refused: (connection, channel, error, method) => this.#explain({ connection, channel, error, method }),
      vhostStopped: (vhost, how) => {
        if (how !== 'delete') return;
        this.findings.forget(vhost.name);
        this.habits.forget(vhost);
      },
    };
    this.observers = [memory.observer, ...this.#detections.map(({ diagnose, survey, ...hooks }) => hooks), own];
    this.#timer = setInterval(() => broker.guard(() => this.#survey()), SURVEY_MS).unref();
  }

  /** As they are at this moment. */
  list(): Finding[] {
    this.#survey();
    return this.findings.list();
  }

  listenerMistake(mistake: ListenerMistake): void {
    reportListenerMistake(this.findings, mistake);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #explain(refusal: Refusal): void {
    const { connection, channel, error, method } = refusal;
    // It was told when the time ran out, which a client that can be cancelled hears of in another way.
    if (error.facts?.rule === 'consumer-timeout') return;
    let diagnosis: Diagnosis | undefined;
    for (const detection of this.#detections) diagnosis ??= detection.diagnose?.(refusal);
    diagnosis ??= {
      code: error.endsConnection || !channel ? 'connection-error' : 'channel-error',
      queue: error.facts?.kind === 'queue' ? error.facts.name : undefined,
      exchange: error.facts?.kind === 'exchange' ? error.facts.name : undefined,
      subject: error.replyText.replace(/\d+/g, ''),
    };
    const facts = {
      method: method?.name ?? (channel && 'content'),
      channel: channel?.number,
      user: connection.user?.name,
    };
    const current = this.findings.report({
      vhost: connection.vhost,
      client: this.#clients.of(connection),
      reply: { code: error.code, text: error.replyText },
      ...diagnosis,
      facts: { ...facts, ...diagnosis.facts },
    });
    diagnosis.reported?.(current);
  }

  #survey(): void {
    const standing = new Set<Case>();
    for (const vhost of this.#broker.vhosts.values()) {
      for (const detection of vhost.running ? this.#detections : []) {
        let left = MOST_STANDING;
        for (const report of detection.survey?.(vhost) ?? []) {
          standing.add(this.#uphold(report));
          if (--left === 0) break;
        }
      }
    }
    for (const current of this.#standing) if (!standing.has(current)) this.findings.withdraw(current);
    this.#standing = standing;
    this.findings.review();
  }

  /** A note that still reads the same is not told again. */
  #uphold(report: Report): Case {
    const known = this.findings.find(report);
    const gist = ({ variant, facts, hints, fix }: Finding | Report): string =>
      JSON.stringify([variant ?? null, facts ?? {}, hints ?? [], fix ?? null]);
    const isSame = known && gist(known.finding) === gist(report);
    return isSame ? known : this.findings.report({ ...report, count: 0 });
  }
}
