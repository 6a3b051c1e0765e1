import { type Client, generateName, globalParameter } from '../../core/index.ts';
import { type Field, Refusal, textField } from '../../fields/index.ts';
import type { Connect } from './codec/index.ts';
import type { Options } from './options.ts';
import { CodedRefusal, REASON } from './reasons.ts';
import { routingKeyOf } from './stored-form.ts';

function clientIdOf({ clientId, cleanStart, version }: Connect): string {
  const refuse = (text: string, argument: string): CodedRefusal =>
    new CodedRefusal(REASON.clientIdNotValid, text, { rule: 'mqtt-client-id', argument });
  if (clientId === '' && !cleanStart && version < 5) throw refuse('a persistent session needs a client id', 'empty');
  // The names of queues lose their line breaks, so two such ids could share a session.
  if (/[\r\n]/.test(clientId)) throw refuse('a client id cannot hold a line break', 'line-break');
  return clientId || generateName('');
}

function vhostOfPort({ broker, endpoints }: Client): string | undefined {
  const mapping = globalParameter(broker, 'mqtt_port_to_vhost_mapping')?.value;
  const vhost = (mapping as Record<number, unknown> | null | undefined)?.[endpoints.port];
  return typeof vhost === 'string' ? vhost : undefined;
}

/** Logs the client in and has it enter its vhost, which a user name of the form `VHOST:USER` chooses. */
export function logIn(client: Client, connect: Connect, options: Options): void {
  const { username, password, properties, will, version } = connect;
  const clientId = (client.clientId = clientIdOf(connect));
  const clientProperties = new Map<string, Field>([['client_id', textField(clientId)]]);
  const user = properties.user?.map(([name, value]) => [name, textField(value)] as const);
  if (user) clientProperties.set('user_property', { type: 'F', value: new Map(user) });
  Object.assign(client.terms, { clientProperties, mechanism: 'none', heartbeatSeconds: connect.keepAliveSeconds });
  const { authenticationMethod: value } = properties;
  if (value !== undefined) {
    const text = `unknown authentication method '${value.slice(0, 100)}'`;
    throw new CodedRefusal(REASON.badAuthenticationMethod, text, { rule: 'mechanism', value: value.slice(0, 100) });
  }
  const colon = username?.lastIndexOf(':') ?? -1;
  if (username !== undefined && password?.length) client.logIn(username.slice(colon + 1), password);
  else if (username === undefined && password === undefined && options.allowAnonymous) client.logInAnonymously();
  else throw new Refusal('ACCESS_REFUSED', 'a user name and a password are needed', { rule: 'no-login' });
  if (will?.qos === 2 && version === 5)
    throw new CodedRefusal(REASON.qosNotSupported, 'a will with QoS 2 is not supported', { rule: 'mqtt-qos' });
  if (will) routingKeyOf(will.topic, options);
  client.enter(username && colon >= 0 ? username.slice(0, colon) : (vhostOfPort(client) ?? options.vhost));
}
