import type { Arrival, Change, Draft, FeedMessage, Loss, OpenProbedVhost, Ports } from '#broker/contract';

/** Where built-in actors connect. */
export interface Endpoint {
  /** A loopback address that the broker listens on. */
  host: string;
  amqpPort: number;
  httpPort: number;
  /** A plugin's port is among these while it is on. */
  ports?: Partial<Ports>;
  /** This is absent until the TLS listener is up. `ca` is PEM text. */
  tls?: { port: number; ca: string };
  /** A login for this run alone, with the rights of the user it was made for and no others. */
  username: string;
  password: string;
}

/** All that the course needs of the host. */
export interface Control {
  /**
   * Calls the host's own HTTP API in process, as that user, so their permissions apply. `path` starts with `/api/`.
   * Vhosts, faults and the firehose are all reached this way.
   */
  request(user: string, path: string, init?: RequestInit): Promise<Response>;
  /** This is the host's own administrator. It is only for making and watching a lesson's vhost, on a learner's behalf. */
  readonly hostLogin: string;
  /** Says whether this is the desktop's user, `guest`, or the default user that is configured in its place. */
  isLocalLogin(user: string): boolean;
  endpoint(user: string): Endpoint;
  /** A request cannot tell: to a user who may not enter a vhost, it looks as if it were not there. */
  hasVhost(name: string): boolean;
  /** Any user may have one, for an exam. It gives them no right in another vhost. */
  openProbedVhost: OpenProbedVhost;
  /** Returns a token that is another one after each restart of the vhost. */
  incarnationOf(vhost: string): unknown;
  /** Takes what earlier traffic has left off the vhost's picture: its closed publishers, and its totals. */
  clearPicture(vhost: string): void;
  /** Forgets the vhost's retained MQTT messages. */
  clearRetained(vhost: string): void;
  /**
   * Has the broker check an edit as that user, and say what it would destroy. `leaving` are the actors that are about
   * to be disconnected. Throws if it is refused.
   */
  draft(user: string, vhost: string, changes: readonly Change[], leaving: ReadonlySet<string>): Draft;
  /** What starting afresh would destroy. */
  lossesOfReset(): Loss[];
  /** What deleting the user `name`, and their own vhosts, would destroy. Throws unless `user` is an administrator. */
  lossesOfUser(user: string, name: string, ownVhosts: readonly string[]): Loss[];
  /** Tells of each program, other than a built-in actor, that has logged in to a vhost. Returns the way to stop. */
  onArrival(listener: (arrival: Arrival) => void): () => void;
  /** The feed of one vhost as that user sees it, starting with a snapshot. Returns the way to stop. */
  watch(user: string, vhost: string, listener: (message: FeedMessage) => void): () => void;
}
