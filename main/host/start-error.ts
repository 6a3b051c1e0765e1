import type { ListenerName, Ports } from '#broker/contract';

/** A reason not to start that the user can act on. It is shown as it is, with no stack. */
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
  /** A free port for each busy one. */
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
