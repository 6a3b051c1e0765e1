import type { ConnectionView, Observer } from '../../core/index.ts';
import type { Client, Clients } from '../clients.ts';
import { type Capacity, Recording } from './recording.ts';

const MOST_CLOSED = 100;
/** Past this many recordings, new ones are brief, so that a crowd of connections costs little memory. */
const MOST_IN_FULL = 300;
const FULL: Capacity = { first: 100, latest: 200 };
const BRIEF: Capacity = { first: 30, latest: 10 };

export class Wire {
  readonly observer: Observer;
  readonly recordings = new Map<Client, Recording>();
  readonly #closed: Client[] = [];

  constructor(clients: Clients) {
    const resume = (connection: ConnectionView): void => this.recordings.get(clients.of(connection))?.resume();
    this.observer = {
      connectionAccepted: (connection) => {
        const capacity = this.recordings.size < MOST_IN_FULL ? FULL : BRIEF;
        this.recordings.set(clients.of(connection), new Recording(connection, capacity));
      },
      // How a flood ended is what its author most wants to see.
      refused: ({ connection }) => resume(connection),
      connectionClosing: resume,
      connectionClosed: (connection) => this.#close(clients.of(connection)),
    };
  }

  #close(client: Client): void {
    this.recordings.get(client)?.end();
    if (this.#closed.push(client) > MOST_CLOSED) this.recordings.delete(this.#closed.shift() as Client);
  }
}
