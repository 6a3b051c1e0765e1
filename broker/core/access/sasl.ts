import { ByteReader, readEntries, Refusal, type Text } from '../../fields/index.ts';

type Login = [name: Text, password: Text];

export function readPlain(response: Buffer): Login | undefined {
  const first = response.indexOf(0);
  const second = response.indexOf(0, first + 1);
  return second < 0 ? undefined : [response.subarray(first + 1, second), response.subarray(second + 1)];
}

export function readAmqplain(response: Buffer): Login | undefined {
  const table = readEntries(new ByteReader(response));
  const [name, password] = [table.get('LOGIN'), table.get('PASSWORD')];
  return name?.type === 'S' && password?.type === 'S' ? [name.value, password.value] : undefined;
}

/** Returns the name and the password in a response of PLAIN or AMQPLAIN, which are empty if it is malformed. */
export function readLogin(mechanism: string, response: Buffer): [name: string, password: Text] {
  if (mechanism !== 'PLAIN' && mechanism !== 'AMQPLAIN') {
    throw new Refusal('COMMAND_INVALID', `unknown authentication mechanism '${mechanism}'`, {
      rule: 'mechanism',
      value: mechanism,
    });
  }
  const [name = '', password = ''] = (mechanism === 'PLAIN' ? readPlain : readAmqplain)(response) ?? [];
  return [name.toString(), password];
}
