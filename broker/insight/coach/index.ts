import type { Finding } from '../../contract/index.ts';
import type { Broker, Observer } from '../../core/index.ts';
import type { ClientProfiles } from '../clients.ts';
import type { Detection, Tools, Listeners } from './detector.ts';
import { type ListenerMistake, reportListenerMistake } from './detectors/connections/wrong-port.ts';
import { DETECTORS } from './detectors/index.ts';
import { type Case, type FindingListener, Findings, type Report } from './findings.ts';
import { Habits } from './habits.ts';
import { Memory } from './memory.ts';
import { explainingRefusals } from './refusals.ts';

export type { ListenerMistake, Listeners };

const SURVEY_MS = 1000;
/** Looking over a crowd each second would make so much garbage that V8 never gave an idle broker's memory back. */
const CROWD = { clients: 400, surveyEvery: 3 };
/** One detector keeps at most this many notes in a vhost. Ten thousand queues with one habit need no more. */
const MOST_STANDING = 50;

/** Runs the detectors. It only watches: what a client is told stays RabbitMQ's reply, word for word. */
export class Coach {
  readonly findings: Findings;
  readonly habits = new Habits();
  readonly observers: Observer[];
  /** The host says where it listens. Without one, only the port that a client came to is known. */
  listeners = (): Listeners => ({ ports: { amqp: 0, amqps: 0, http: 0 }, tls: { state: 'off' } });
  readonly #broker: Broker;
  readonly #tools: Tools;
  readonly #detections: Detection[];
  readonly #timer: NodeJS.Timeout;
  #standing = new Set<Case>();

  constructor(broker: Broker, profiles: ClientProfiles, listener: FindingListener) {
    this.#broker = broker;
    this.findings = new Findings(broker, listener);
    const memory = new Memory(profiles);
    const { findings, habits } = this;
    const tools = (this.#tools = { broker, profiles, memory, findings, habits, listeners: () => this.listeners() });
    this.#detections = DETECTORS.map((detector) => detector(tools));
    const own: Observer = {
      vhostStopped: (vhost, how) => {
        if (how !== 'delete') return;
        this.findings.forget(vhost.name);
        this.habits.forget(vhost);
      },
    };
    this.observers = [
      memory.observer,
      ...explainingRefusals(tools),
      ...this.#detections.map(({ survey, ...hooks }) => hooks),
      own,
    ];
    let ticks = 0;
    this.#timer = setInterval(() => {
      if (broker.clients.size < CROWD.clients || ++ticks % CROWD.surveyEvery === 0) broker.guard(() => this.#survey());
    }, SURVEY_MS).unref();
  }

  /** As they are at this moment. */
  list(): Finding[] {
    this.#survey();
    return this.findings.list();
  }

  listenerMistake(mistake: ListenerMistake): void {
    reportListenerMistake(this.#tools, mistake);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #survey(): void {
    const standing = new Set<Case>();
    for (const vhost of this.#broker.vhosts.values()) {
      for (const detection of vhost.running ? this.#detections : []) {
        this.#broker.guard(() => {
          let left = MOST_STANDING;
          for (const report of detection.survey?.(vhost) ?? []) {
            standing.add(this.#uphold(report));
            if (--left === 0) break;
          }
        });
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
