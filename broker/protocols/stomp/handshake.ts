import { generateName } from '../../core/index.ts';
import { type Field, textField } from '../../fields/index.ts';
import type { StompHeaders } from '../crossing/stomp.ts';
import type { Connection } from './connection.ts';
import { badValue, StompError } from './errors.ts';
import { decoded } from './frame.ts';

export const VERSIONS = ['1.0', '1.1', '1.2'];
/** Beyond STOMP's own headers, these name a client in every view, as the properties of a 0-9-1 client do. */
const NAMING_HEADERS = {
  connection_name: 'connection_name',
  'client-id': 'connection_name',
  warren_actor: 'warren_actor',
};

/** RabbitMQ counts heart-beats in whole seconds, and at least one. */
function heartBeatSeconds(header: string): [fromClient: number, toClient: number] {
  const [, sent, wanted] = /^ *(-?\d{1,15}) *, *(-?\d{1,15}) *$/.exec(header) ?? [];
  if (sent === undefined) throw badValue('heart-beat', decoded(header), 'two numbers, such as 10000,10000');
  const seconds = (ms: number): number => (ms <= 0 ? 0 : Math.max(1, Math.floor(ms / 1000)));
  return [seconds(Number(sent)), seconds(Number(wanted))];
}

function propertiesOf(headers: StompHeaders): Map<string, Field> {
  const properties = new Map([['product', textField('STOMP client')]]);
  for (const [header, property] of Object.entries(NAMING_HEADERS)) {
    const value = headers.get(header);
    if (value && !properties.has(property)) properties.set(property, textField(decoded(value).slice(0, 255)));
  }
  return properties;
}

/** Logs the client in, and returns the headers of the CONNECTED frame. */
export function logIn(connection: Connection, headers: StompHeaders): Record<string, string> & { session: string } {
  const { client, options, stream } = connection;
  const accepted = (headers.get('accept-version') ?? '1.0').split(',').map((version) => version.trim());
  const version = VERSIONS.findLast((one) => accepted.includes(one));
  if (!version) throw new StompError('Version mismatch', `Supported versions are ${VERSIONS.join()}\n`);
  const text = (name: string): string | undefined => {
    const value = headers.get(name);
    return value === undefined ? value : decoded(version === '1.0' ? value.replace(/^ +/, '') : value);
  };
  const [fromClient, toClient] = heartBeatSeconds(headers.get('heart-beat') ?? '0,0');
  connection.version = version;
  Object.assign(client.terms, { clientProperties: propertiesOf(headers), mechanism: 'PLAIN', channelMax: 1 });
  client.terms.heartbeatSeconds = fromClient;
  client.logIn(text('login') ?? options.defaultUser, text('passcode') ?? options.defaultPassword);
  client.enter(text('host') ?? options.defaultVhost);
  stream.liveness.established(fromClient, toClient);
  return {
    ...(!options.hidesServer && { server: `Warren/${client.broker.settings.version}` }),
    session: generateName('session-'),
    'heart-beat': `${toClient * 1000},${fromClient * 1000}`,
    version,
  };
}
