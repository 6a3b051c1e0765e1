import type { Channel } from './channel.ts';
import type { Connection } from './connection.ts';

/** Holds a connection's publishes while an alarm is up or the disk is behind, and tells the client of an alarm. */
export class PublishGate {
  alarmed = false;
  /** It has tried to publish during an alarm. */
  blocked = false;
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** If not, the publish is tried again when whatever holds it has passed. */
  admits({ vhost, transaction }: Channel): boolean {
    if (!this.alarmed && !vhost.congested) return true;
    // A large transaction may itself be what raised the alarm, which then only its commit can end.
    if (transaction?.isLarge && vhost.alarms.length === 1 && !vhost.faults.memoryAlarm) return true;
    if (this.alarmed) this.#setBlocked(true);
    else vhost.whenLogHasRoom(() => this.#connection.input.resume());
    return false;
  }

  refresh(): void {
    this.alarmed = (this.#connection.vhost?.alarms.length ?? 0) > 0;
    if (!this.alarmed) this.#setBlocked(false);
  }

  #setBlocked(blocked: boolean): void {
    if (blocked === this.blocked) return;
    const connection = this.#connection;
    const { output, vhost } = connection;
    this.blocked = blocked;
    if (connection.supports('connection.blocked')) {
      if (blocked) output.method(0, 'connection.blocked', { reason: `low on ${vhost?.alarms.join(' & ') ?? ''}` });
      else output.method(0, 'connection.unblocked');
    }
    connection.broker.observer.connectionChanged?.(connection);
  }
}
