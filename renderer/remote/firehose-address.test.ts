import { expect, test } from 'vitest';
import { suggestAmqpUrl } from './firehose-address.ts';

const STOCK = { amqpPort: 5672, amqpsPort: null, managementPorts: [15672] };

test.each([
  ['a node of its own', 'http://rabbit.example:15672', STOCK, 'amqp://rabbit.example:5672'],
  ['the exported cluster', 'http://localhost:15674', STOCK, 'amqp://localhost:5674'],
  ['a proxy', 'http://rabbit.example/console', STOCK, 'amqp://rabbit.example:5672'],
  ['TLS', 'https://rabbit.example', { ...STOCK, amqpsPort: 5001 }, 'amqps://rabbit.example:5001'],
  ['TLS that ends at a proxy', 'https://rabbit.example', STOCK, 'amqps://rabbit.example:5671'],
  ['a container on ports picked at random', 'http://localhost:32768', STOCK, ''],
])("the address suggested for %s is never Warren's own", (_, url, ports, expected) => {
  expect(suggestAmqpUrl({ url, ...ports }, [5672, 5671])).toBe(expected);
});
