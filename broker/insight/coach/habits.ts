import type { ReadinessItem } from '../../contract/index.ts';
import { type Client, clientsIn, type Vhost } from '../../core/index.ts';

const MOST_HABITS = 200;

interface Habit {
  item: ReadinessItem;
  connection: number;
}

export interface Occasion {
  vhost: Vhost;
  client: Client;
  /** It is the same each time that this program does this thing. */
  key: string;
}

/**
 * What programs have done in each vhost that RabbitMQ would treat differently. It stays when they have gone, until a
 * later run does the same thing properly.
 */
export class Habits {
  readonly #byVhost = new Map<string, Map<string, Habit>>();

  note({ vhost, client, key }: Occasion, item: ReadinessItem): void {
    const habits = this.#byVhost.get(vhost.name) ?? new Map<string, Habit>();
    if (habits.size < MOST_HABITS || habits.has(key)) habits.set(key, { item, connection: client.id });
    this.#byVhost.set(vhost.name, habits);
  }

  /** While the connection that had the habit is open, this is the same run doing both. */
  noteProper({ vhost, key }: Occasion): void {
    const habits = this.#byVhost.get(vhost.name);
    const seenOn = habits?.get(key)?.connection;
    if (seenOn !== undefined && !clientsIn(vhost).some(({ id }) => id === seenOn)) habits?.delete(key);
  }

  /** Someone has deleted the thing on purpose. */
  drop(vhost: Vhost, { kind, name }: ReadinessItem['subject']): void {
    const habits = this.#byVhost.get(vhost.name);
    for (const [key, { item }] of habits ?? [])
      if (item.subject.kind === kind && item.subject.name === name) habits?.delete(key);
  }

  of(vhost: Vhost): ReadinessItem[] {
    return Array.from(this.#byVhost.get(vhost.name)?.values() ?? [], ({ item }) => item);
  }

  forget(vhost: Vhost): void {
    this.#byVhost.delete(vhost.name);
  }
}
