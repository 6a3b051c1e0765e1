import type { ListenerName, Ports } from '#broker/contract';
import { PLUGINS } from '#broker/plugins';

/** The user can act on this error, so its message is shown with no stack. */
export class StartError extends Error {}

export interface BusyPort {
  name: ListenerName;
  port: number;
}

const PURPOSES: Partial<Record<ListenerName, string>> = {
  amqp: 'AMQP',
  amqps: 'AMQP over TLS',
  http: 'the studio and HTTP API',
};

export function purposeOf(name: ListenerName): string {
  for (const { title, listeners } of PLUGINS) {
    const listener = listeners.find((one) => one.name === name);
    if (listener) return listener.tls ? `${title} over TLS` : title;
  }
  return PURPOSES[name] ?? name;
}

export class PortsBusyError extends StartError {
  readonly busy: BusyPort[];
  /** This offers a free port for each busy one. */
  readonly suggested: Partial<Ports>;

  constructor(busy: BusyPort[], suggested: Partial<Ports>) {
    super(
      busy.map(({ name, port }) => `Port ${port} (${purposeOf(name)}) is already in use.`).join(' ') +
        ` ${busy.some(({ name }) => name.startsWith('mqtt')) ? 'Mosquitto, ' : ''}RabbitMQ or another Warren may be running.`,
    );
    this.busy = busy;
    this.suggested = suggested;
  }
}
