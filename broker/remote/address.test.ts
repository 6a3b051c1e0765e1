import { expect, test } from 'vitest';
import { amqpAddress, managementUrl } from './address.ts';

test.each([
  [' localhost:15672 ', 'http://localhost:15672'],
  ['HTTP://LocalHost:15672/#/queues/%2F/jobs', 'http://localhost:15672'],
  ['https://mq.example/api/overview', 'https://mq.example'],
  ['https://example.org/rabbit/', 'https://example.org/rabbit'],
  ['http://[::1]:15672/api', 'http://[::1]:15672'],
])('%s is the management API at %s', (typed, url) => {
  expect(managementUrl(typed)).toBe(url);
});

test.each(['', 'amqp://localhost:5672', 'file:///etc', 'http://'])('%j is no management address', (typed) => {
  expect(() => managementUrl(typed)).toThrow('not an address');
});

test('an address with a password is refused without repeating it', () => {
  expect(() => managementUrl('http://ann:hunter2@localhost')).toThrow(/^Leave the user name and password out[^2]*$/);
});

test('an AMQP address gets the port of its scheme', () => {
  expect([amqpAddress('amqps://mq.example'), amqpAddress('[::1]:5673')]).toEqual([
    { protocol: 'amqps', hostname: 'mq.example', port: 5671 },
    { protocol: 'amqp', hostname: '::1', port: 5673 },
  ]);
});
