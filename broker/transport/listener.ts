import { once } from 'node:events';
import { connect, isIPv6, type AddressInfo, type Server, type Socket } from 'node:net';

/** Without a host, a port is on loopback alone. */
export interface Address {
  host?: string;
  port: number;
}

const LOOPBACK = ['127.0.0.1', '::1'];
const NO_IPV6 = ['EADDRNOTAVAIL', 'EAFNOSUPPORT'];
const FREE_PORT_ATTEMPTS = 5;
/** Node's 511 drops connections, each for a second, when a thousand clients start together. */
const BACKLOG = 4096;

/** Windows answers EACCES for a port that another program holds exclusively, or that Hyper-V has reserved. */
const BUSY = process.platform === 'win32' ? ['EADDRINUSE', 'EACCES'] : ['EADDRINUSE'];

export const isBusy = (error: unknown): boolean => BUSY.includes((error as NodeJS.ErrnoException).code ?? '');

/** Loopback is always among them, for the studio, `ctl` and the lessons. A wildcard stands for its whole family. */
function hostsOf(addresses: Address[]): string[] {
  const named = addresses.flatMap(({ host }) => host ?? []);
  const hosts = [...new Set([...LOOPBACK, ...named])];
  if (hosts.includes('::')) return ['0.0.0.0', '::'];
  return hosts.includes('0.0.0.0') ? ['0.0.0.0', ...hosts.filter((host) => isIPv6(host))] : hosts;
}

/** macOS and Windows let 127.0.0.1 be bound over another program's wildcard, which would take its clients unnoticed. */
async function refuseShadowing(port: number): Promise<void> {
  const probe = connect({ host: '127.0.0.1', port, signal: AbortSignal.timeout(500) });
  const [{ status }] = await Promise.allSettled([once(probe, 'connect')]);
  probe.destroy();
  if (status === 'fulfilled') throw Object.assign(new Error(`port ${port} is in use`), { code: 'EADDRINUSE' });
}

/** One service on one or more addresses. It can move without dropping the connections it has accepted. */
export class Listener {
  readonly #createServer: () => Server;
  readonly #onError: (error: Error) => void;
  /** Each is kept with its peer's address, which it forgets once it has been handed on. */
  readonly #sockets = new Map<Socket, string>();
  #servers: Server[] = [];

  constructor(createServer: () => Server, onError: (error: Error) => void) {
    this.#createServer = createServer;
    this.#onError = onError;
  }

  /** The first address's port, or 0 when there is none. */
  get port(): number {
    return this.addresses[0]?.port ?? 0;
  }

  get addresses(): AddressInfo[] {
    return this.#servers.map((server) => server.address() as AddressInfo);
  }

  /** Leaves the present addresses and takes these, all or none. A failure carries its `port`. */
  async listen(addresses: Address[]): Promise<void> {
    this.stopListening();
    for (const port of new Set(addresses.map((address) => address.port))) {
      try {
        await this.#bindAll(hostsOf(addresses.filter((address) => address.port === port)), port);
      } catch (error) {
        this.stopListening();
        throw Object.assign(error as Error, { port });
      }
    }
  }

  stopListening(): void {
    for (const server of this.#servers.splice(0)) server.close();
  }

  /** Cuts the connections whose peer address `isUnwanted`. */
  disconnect(isUnwanted: (address: string) => boolean = () => true): void {
    for (const [socket, address] of this.#sockets) if (isUnwanted(address)) socket.destroy();
  }

  async #bindAll(hosts: string[], wanted: number, attempt = 1): Promise<void> {
    if (wanted !== 0 && process.platform !== 'linux') await refuseShadowing(wanted);
    const before = this.#servers.length;
    let port = wanted;
    try {
      for (const host of hosts) port = await this.#bind(host, port);
    } catch (error) {
      // The port that the system picked for IPv4 may be taken on IPv6.
      if (wanted !== 0 || !isBusy(error) || attempt === FREE_PORT_ATTEMPTS) throw error;
      for (const server of this.#servers.splice(before)) server.close();
      await this.#bindAll(hosts, wanted, attempt + 1);
    }
  }

  async #bind(host: string, port: number): Promise<number> {
    // This listener runs first, while the socket still knows its peer.
    const server = this.#createServer().prependListener('connection', (socket: Socket) => {
      this.#sockets.set(socket, socket.remoteAddress ?? '');
      socket.once('close', () => this.#sockets.delete(socket));
    });
    try {
      await once(server.listen({ host, port, ipv6Only: isIPv6(host), backlog: BACKLOG }), 'listening');
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if ((host === '::1' || host === '::') && NO_IPV6.includes(code)) return port;
      throw error;
    }
    this.#servers.push(server.on('error', this.#onError));
    return (server.address() as AddressInfo).port;
  }
}
