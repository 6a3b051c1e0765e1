import type { RemoteAttachment } from '#broker/contract';

const THIS_MACHINE = ['localhost', '127.0.0.1', '[::1]'];
/** Containers side by side are published a few numbers apart, as 5673 and 15673. A port further off says nothing. */
const MOST_SHIFT = 100;

type Ports = Pick<RemoteAttachment, 'url' | 'amqpPort' | 'amqpsPort' | 'managementPorts'>;

/** Guesses where RabbitMQ's AMQP port is, as seen from here. It gives '' where the best guess is Warren's own. */
export function suggestAmqpUrl({ url, amqpPort, amqpsPort, managementPorts }: Ports, ownPorts: number[]): string {
  const { protocol, hostname, port } = new URL(url);
  // A login that has travelled encrypted so far is not offered a plain route.
  const [scheme, inner] = protocol === 'https:' ? ['amqps', amqpsPort ?? 5671] : ['amqp', amqpPort ?? 5672];
  const shifts = managementPorts.map((managementPort) => Number(port) - managementPort);
  const outer = inner + (shifts.includes(0) ? 0 : (shifts.find((shift) => Math.abs(shift) <= MOST_SHIFT) ?? 0));
  return THIS_MACHINE.includes(hostname) && ownPorts.includes(outer) ? '' : `${scheme}://${hostname}:${outer}`;
}
