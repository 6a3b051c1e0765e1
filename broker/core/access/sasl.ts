import { ByteReader, readEntries, type Text } from '../../fields/index.ts';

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
