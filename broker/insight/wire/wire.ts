import type { Client, Observer } from '../../core/index.ts';
import type { ClientProfile, ClientProfiles } from '../clients.ts';
import { type Capacity, Recording } from './recording.ts';

const MOST_CLOSED = 100;
/** Past this many recordings, new ones are brief, so that a crowd of connections costs little memory. */
const MOST_IN_FULL = 300;
const FULL: Capacity = { first: 100, latest: 200 };
const BRIEF: Capacity = { first: 30, latest: 10 };

export class Wire {
  readonly observer: Observer;
  readonly recordings = new Map<ClientProfile, Recording>();
  readonly #closed: ClientProfile[] = [];

  constructor(profiles: ClientProfiles) {
    const resume = (client: Client): void => this.recordings.get(profiles.of(client))?.resume();
    this.observer = {
      clientAccepted: (client) => {
        const capacity = this.recordings.size < MOST_IN_FULL ? FULL : BRIEF;
        this.recordings.set(profiles.of(client), new Recording(client, capacity));
      },
      // How a flood ended is what its author most wants to see.
      refused: ({ client }) => resume(client),
      clientClosing: resume,
      clientClosed: (client) => this.#close(profiles.of(client)),
    };
  }

  #close(profile: ClientProfile): void {
    this.recordings.get(profile)?.end();
    if (this.#closed.push(profile) > MOST_CLOSED) this.recordings.delete(this.#closed.shift() as ClientProfile);
  }
}
