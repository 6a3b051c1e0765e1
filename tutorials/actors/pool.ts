import type { Actor, ActorCommand, ActorStatus, Endpoint } from '../contract/index.ts';
import { ConsumerPlayer } from './consumer.ts';
import { runErrands, type Errand } from './operations.ts';
import { Link, type LinkOptions } from './connection.ts';
import { ProducerPlayer, type Sending } from './producer.ts';

export interface ActorRef {
  vhost: string;
  name: string;
}

/** An actor's new status, or `undefined` once it has been removed. */
export type StatusChange = ActorRef & { status: ActorStatus | undefined };

type AnyPlayer = ProducerPlayer | ConsumerPlayer;

const keyOf = ({ vhost, name }: ActorRef): string => JSON.stringify([vhost, name]);

/** Every actor in the worker. Its public methods are what the host can ask for. */
export class Cast {
  readonly #players = new Map<string, AnyPlayer>();
  readonly #visitors = new Map<string, Link>();
  readonly #changed = new Map<string, ActorRef>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  takeChanges(): StatusChange[] {
    const changes = [...this.#changed].map(([key, ref]) => ({ ...ref, status: this.#players.get(key)?.status }));
    this.#changed.clear();
    return changes;
  }

  async put(vhost: string, actor: Actor, endpoint: Endpoint): Promise<void> {
    const ref = { vhost, name: actor.name };
    const key = keyOf(ref);
    const current = this.#players.get(key);
    if (actor.kind === 'producer' && current instanceof ProducerPlayer) return current.update(actor, endpoint);
    if (actor.kind === 'consumer' && current instanceof ConsumerPlayer) return current.update(actor, endpoint);
    const placement = { vhost, endpoint, onChange: () => this.#touch(key, ref) };
    this.#players.set(
      key,
      actor.kind === 'producer' ? new ProducerPlayer(actor, placement) : new ConsumerPlayer(actor, placement),
    );
    await Promise.all([current?.stop(), this.put(vhost, actor, endpoint)]);
  }

  async command(ref: ActorRef, command: ActorCommand, endpoint: Endpoint): Promise<void> {
    const player = this.#find(ref);
    switch (command.type) {
      case 'send': {
        this.begin(ref, command);
        return;
      }
      case 'settle':
        if (player instanceof ProducerPlayer) throw new Error(`${ref.name} is a producer, and holds no messages`);
        {
          player.settle(command);
          return;
        }
      case 'start':
        return player.start(endpoint);
      case 'remove':
        return this.remove(ref);
      default:
        return player[command.type]();
    }
  }

  async remove(ref: ActorRef): Promise<void> {
    const player = this.#players.get(keyOf(ref));
    this.#players.delete(keyOf(ref));
    this.#touch(keyOf(ref), ref);
    await player?.stop();
  }

  async hush(ref: ActorRef): Promise<void> {
    const player = this.#players.get(keyOf(ref));
    if (player instanceof ProducerPlayer) await player.hush();
  }

  async resume(ref: ActorRef, isCutOff: boolean): Promise<void> {
    await this.#players.get(keyOf(ref))?.resume(isCutOff);
  }

  /** Resolves, with the milliseconds taken, when the broker has everything. */
  send(ref: ActorRef, sending: Sending): Promise<number> {
    const player = this.#find(ref);
    if (player instanceof ConsumerPlayer) throw new Error(`${ref.name} is a consumer, and sends nothing`);
    return player.send(sending);
  }

  begin(ref: ActorRef, sending: Sending): void {
    void this.send(ref, sending);
  }

  sync(): void {
    // Every answer brings the latest statuses, and that is all this is for.
  }

  /** Makes an actor as good as new. One that is in the middle of something is disconnected for it. */
  async rewind(ref: ActorRef): Promise<void> {
    const player = this.#find(ref);
    if (player.busy || player.status.state !== 'running') await player.stop();
    player.rewind();
  }

  /** Runs errands on a connection of their own. With `stay` it remains open until `dismiss` or the next that stays. */
  async visit(options: LinkOptions, errands: readonly Errand[], stay: boolean): Promise<void> {
    if (stay) await this.dismiss(options.vhost);
    const link = await Link.open(options);
    if (stay) this.#visitors.set(options.vhost, link);
    try {
      await runErrands(link, errands);
    } finally {
      if (!stay) await link.close();
    }
  }

  async dismiss(vhost: string): Promise<void> {
    const link = this.#visitors.get(vhost);
    this.#visitors.delete(vhost);
    await link?.close();
  }

  #find(ref: ActorRef): AnyPlayer {
    const player = this.#players.get(keyOf(ref));
    if (!player) throw new Error(`there is no producer or consumer named '${ref.name}'`);
    return player;
  }

  #touch(key: string, ref: ActorRef): void {
    this.#changed.set(key, ref);
    this.#onChange();
  }
}
