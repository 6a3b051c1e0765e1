import type { Ports } from '../../../../contract/index.ts';
import type { Report } from '../../findings.ts';

type ListenerName = keyof Ports;

/** Each listener has a name that is the same in every language, and some have a plugin, a TLS twin or a WebSocket twin. */
const LISTENERS: Record<ListenerName, { title: string; plugin?: string; tls?: ListenerName; web?: ListenerName }> = {
  amqp: { title: 'AMQP' },
  amqps: { title: 'AMQP (TLS)' },
  http: { title: 'HTTP' },
  mqtt: { title: 'MQTT', plugin: 'rabbitmq_mqtt', tls: 'mqtts', web: 'web-mqtt' },
  mqtts: { title: 'MQTT (TLS)', web: 'web-mqtt' },
  'web-mqtt': { title: 'Web MQTT', plugin: 'rabbitmq_web_mqtt' },
  stomp: { title: 'STOMP', plugin: 'rabbitmq_stomp', tls: 'stomps', web: 'web-stomp' },
  stomps: { title: 'STOMP (TLS)', web: 'web-stomp' },
  'web-stomp': { title: 'Web STOMP', plugin: 'rabbitmq_web_stomp' },
  stream: { title: 'Stream', plugin: 'rabbitmq_stream', tls: 'stream-tls' },
  'stream-tls': { title: 'Stream (TLS)' },
};

export const HTTP_REQUEST = /^(GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH) /;
export const isTls = (start: string): boolean => start.startsWith('\x16\x03');

/** Returns the plain listener of the protocol that these first bytes belong to. */
export function listenerFor(start: string): ListenerName | undefined {
  if (start.startsWith('AMQP')) return 'amqp';
  if (start.startsWith('\x10') && start.slice(4, 8).includes('MQ')) return 'mqtt';
  if (/^(CONNECT|STOMP)[\r\n]/.test(start)) return 'stomp';
  if (start.startsWith('\0\0') && start.startsWith('\0\x11\0\x01', 4)) return 'stream';
  return HTTP_REQUEST.test(start) ? 'http' : undefined;
}

/** The AMQP and HTTP ports have findings of their own for AMQP, HTTP and TLS. This is for when a plugin is concerned. */
export function pluginPortMistake(
  start: string,
  port: number,
  ports: Ports,
  isWebSocket: boolean,
): Pick<Report, 'variant' | 'facts' | 'subject'> | undefined {
  const dialled = (Object.keys(LISTENERS) as ListenerName[]).find((name) => ports[name] === port) ?? 'amqp';
  const spoken = listenerFor(start);
  const isOfPlugin = !['amqp', 'amqps', 'http'].includes(dialled);
  if (spoken ? !isOfPlugin && !LISTENERS[spoken].plugin : !(isOfPlugin && isTls(start))) return undefined;
  const { title: listener, tls, web } = LISTENERS[dialled];
  const right = spoken === 'http' ? (web ?? spoken) : spoken ? (isWebSocket && LISTENERS[spoken].web) || spoken : tls;
  const rightPort = right && ports[right];
  const { title, plugin } = right ? LISTENERS[right] : { title: '', plugin: undefined };
  return {
    variant: rightPort ? undefined : spoken ? (plugin ? 'off' : undefined) : 'no-tls',
    subject: `${spoken ?? 'tls'} ${dialled}`,
    facts: { spoken: spoken ? LISTENERS[spoken].title : 'TLS', listener, port, right: title, rightPort, plugin },
  };
}
