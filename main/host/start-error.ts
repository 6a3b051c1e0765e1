import type { ListenerName, Ports } from '#broker/contract';

/** The user can act on this error, so its message is shown with no stack. */
export class StartError extends Error {}

export interface BusyPort {
  name: ListenerName;
  port: number;
}

const PURPOSES: Record<ListenerName, string> = {
  amqp: 'AMQP',
  amqps: 'AMQP over TLS',
  http: 'the studio and HTTP API',
};

export class PortsBusyError extends StartError {
  readonly busy: BusyPort[];
  /** This offers a free port for each busy one. */
  readonly suggested: Partial<Ports>;

  constructor(busy: BusyPort[], suggested: Partial<Ports>) {
    super(
      busy.map(({ name, port }) => `Port ${port} (${PURPOSES[name]}) is already in use.`).join(' ') +
        ' RabbitMQ or another Warren may be running.',
    );
    this.busy = busy;
    this.suggested = suggested;
  }
}
