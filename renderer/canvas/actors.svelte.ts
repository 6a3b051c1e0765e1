import type { Actor, ActorList, ActorRequest, ActorStatus } from '#tutorials/contract';
import { api } from '../api/index.ts';
import { longPoll } from '../api/long-poll.ts';

/** The built-in producers and consumers of one vhost. */
export class Actors {
  statuses = $state.raw<readonly ActorStatus[]>([]);
  /** The settings keep their identity while only the figures change. */
  settings = $state.raw<readonly Actor[]>([]);
  readonly #vhost: string;

  constructor(vhost: string) {
    this.#vhost = vhost;
  }

  find(name: string): ActorStatus | undefined {
    return this.statuses.find(({ actor }) => actor.name === name);
  }

  /** Follows every change until the returned function is called. */
  follow(): () => void {
    let after: number | undefined;
    return longPoll({
      leastGapMs: 80,
      read: async (signal, mayWait) => {
        const query = { after: mayWait ? after : undefined };
        const list = await api('GET /warren/actors/:vhost', { vhost: this.#vhost, query, signal });
        this.#take(list);
        after = list.revision;
      },
      recover: () => {
        // The shell already says when the host is away. A restarted one counts its revisions afresh.
        after = undefined;
        return true;
      },
    });
  }

  /** Reads them now, for a caller that has just changed one. */
  async refresh(): Promise<void> {
    this.#take(await api('GET /warren/actors/:vhost', { vhost: this.#vhost }));
  }

  async command(actor: string, command: ActorRequest['command']): Promise<void> {
    await api('POST /warren/actors/:vhost/commands', { vhost: this.#vhost, body: { actor, command } });
  }

  #take({ actors }: ActorList): void {
    const settings = actors.map(({ actor }) => actor);
    if (JSON.stringify(settings) !== JSON.stringify(this.settings)) this.settings = settings;
    this.statuses = actors;
  }
}
