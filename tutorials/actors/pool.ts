import type { Actor, ActorCommand, ActorStatus, Endpoint } from '../contract/index.ts';
import { ConsumerClient } from './consumer.ts';
import { runOperations, type Operation } from './operations.ts';
import { Connection, type ConnectionOptions } from './connection.ts';
import { ProducerClient, type Sending } from './producer.ts';

export interface ActorRef {
  vhost: string;
  name: string;
}

/** An actor's new status, or `undefined` once it has been removed. */
export type StatusChange = ActorRef & { status: ActorStatus | undefined };

type AnyClient = ProducerClient | ConsumerClient;

const keyOf = ({ vhost, name }: ActorRef): string => JSON.stringify([vhost, name]);

/** Holds every actor in the worker. Its public methods are what the host can ask for. */
export class ActorPool {
  readonly #clients = new Map<string, AnyClient>();
  readonly #oneOffs = new Map<string, Connection>();
  readonly #changed = new Map<string, ActorRef>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  takeChanges(): StatusChange[] {
    const changes = [...this.#changed].map(([key, ref]) => ({ ...ref, status: this.#clients.get(key)?.status }));
    this.#changed.clear();
    return changes;
  }

  async put(vhost: string, actor: Actor, endpoint: Endpoint): Promise<void> {
    const ref = { vhost, name: actor.name };
    const key = keyOf(ref);
    const current = this.#clients.get(key);
    if (actor.kind === 'producer' && current instanceof ProducerClient) return current.update(actor, endpoint);
    if (actor.kind === 'consumer' && current instanceof ConsumerClient) return current.update(actor, endpoint);
    const placement = { vhost, endpoint, onChange: () => this.#touch(key, ref) };
    this.#clients.set(
      key,
      actor.kind === 'producer' ? new ProducerClient(actor, placement) : new ConsumerClient(actor, placement),
    );
    await Promise.all([current?.stop(), this.put(vhost, actor, endpoint)]);
  }

  async command(ref: ActorRef, command: ActorCommand, endpoint: Endpoint): Promise<void> {
    const client = this.#find(ref);
    switch (command.type) {
      case 'send':
        this.begin(ref, command);
        return;
      case 'settle':
        if (client instanceof ProducerClient) throw new Error(`${ref.name} is a producer, and holds no messages`);
        client.settle(command);
        return;
      case 'start':
        return client.start(endpoint);
      case 'remove':
        return this.remove(ref);
      default:
        return client[command.type]();
    }
  }

  async remove(ref: ActorRef): Promise<void> {
    const client = this.#clients.get(keyOf(ref));
    this.#clients.delete(keyOf(ref));
    this.#touch(keyOf(ref), ref);
    await client?.stop();
  }

  async pause(ref: ActorRef): Promise<void> {
    const client = this.#clients.get(keyOf(ref));
    if (client instanceof ProducerClient) await client.pause();
  }

  async resume(ref: ActorRef, isCutOff: boolean): Promise<void> {
    await this.#clients.get(keyOf(ref))?.resume(isCutOff);
  }

  /** Resolves, with the milliseconds taken, when the broker has everything. */
  send(ref: ActorRef, sending: Sending): Promise<number> {
    const client = this.#find(ref);
    if (client instanceof ConsumerClient) throw new Error(`${ref.name} is a consumer, and sends nothing`);
    return client.send(sending);
  }

  begin(ref: ActorRef, sending: Sending): void {
    void this.send(ref, sending);
  }

  sync(): void {
    // Every answer brings the latest statuses, and that is all this is for.
  }

  /** Makes an actor as good as new. One that is in the middle of something is disconnected for it. */
  async reset(ref: ActorRef): Promise<void> {
    const client = this.#find(ref);
    if (client.busy || client.status.state !== 'running') await client.stop();
    client.reset();
  }

  /** Runs operations on a connection of their own. With `stay` it remains open until `closeOneOff` or the next that stays. */
  async connectOnce(options: ConnectionOptions, operations: readonly Operation[], stay: boolean): Promise<void> {
    if (stay) await this.closeOneOff(options.vhost);
    const connection = await Connection.open(options);
    if (stay) this.#oneOffs.set(options.vhost, connection);
    try {
      await runOperations(connection, operations);
    } finally {
      if (!stay) await connection.close();
    }
  }

  async closeOneOff(vhost: string): Promise<void> {
    const connection = this.#oneOffs.get(vhost);
    this.#oneOffs.delete(vhost);
    await connection?.close();
  }

  #find(ref: ActorRef): AnyClient {
    const client = this.#clients.get(keyOf(ref));
    if (!client) throw new Error(`there is no producer or consumer named '${ref.name}'`);
    return client;
  }

  #touch(key: string, ref: ActorRef): void {
    this.#changed.set(key, ref);
    this.#onChange();
  }
}
