import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFile } from '../../tests/support/scratch.ts';
import { StartError } from '../host/start-error.ts';
import { parseErlangConfig } from './erlang-config.ts';
import { loadConfig } from './load.ts';

const load = (text: string) => loadConfig(scratchFile('rabbitmq.config', text), {});

test('means the same as the rabbitmq.conf that says the same', () => {
  const erlang = `%% -*- mode: erlang -*-
    [{rabbit, [
       {tcp_listeners, [5673, {"::1", 5674}, {{127,0,0,1}, 5675}]}, % why
       {ssl_listeners, []},
       {default_user, <<"shop">>}, {default_pass, <<"50% \\"off\\"">>},
       {default_permissions, [<<"^a">>, <<".*">>, <<"">>]},
       {default_user_tags, [management]},
       {consumer_timeout, undefined},
       {auth_mechanisms, ['PLAIN']},
       {vm_memory_high_watermark, 0.25},
       {disk_free_limit, {mem_relative, 1.0}},
       {ssl_options, [{versions, ['tlsv1.3']}]}]},
     {kernel, []},
     {rabbitmq_management, [{listener, #{port => 15673, ip => "127.0.0.1"}}]}].`;
  const conf = `listeners.tcp.1 = 5673
    listeners.tcp.2 = ::1:5674
    listeners.tcp.3 = 127.0.0.1:5675
    listeners.ssl = none
    default_user = shop
    default_pass = 50% "off"
    default_permissions.configure = ^a
    default_permissions.read = ''
    default_user_tags.management = true
    consumer_timeout = infinity
    vm_memory_high_watermark.relative = 0.25
    disk_free_limit.relative = 1.0
    ssl_options.versions.1 = tlsv1.3
    management.tcp.port = 15673
    management.tcp.ip = 127.0.0.1`;
  expect(load(erlang.replaceAll('\n', '\r\n'))).toEqual(load(conf));
  expect(load(erlang).warnings).toEqual([]);
});

test.each([
  ['{rabbit, [{auth_backends, [{rabbit_auth_backend_ldap, rabbit_auth_backend_internal}]}]}', /protection/],
  ['{rabbit, [{loopback_users, [<<"guest">>, <<"ops">>]}]}', /only guest/],
  ['{rabbit, [{tcp_listeners, []}]}', /plain port/],
  ['{rabbit, [{default_pass, {encrypted, <<"abc">>}}]}', /encrypted values/],
  ['{rabbitmq_management, [{ssl_config, [{port, 15671}]}]}', /without TLS/],
  ['{rabbit, [{heartbeat, 5},]}', /expected a value/],
  ['{rabbit, [{heartbeat, 5} {frame_max, 0}]}', /expected a comma or \]/],
])('stops at %s, with its line', (application, cause) => {
  expect(() => load(`[\n${application}\n].`)).toThrow(/rabbitmq\.config:2: /);
  expect(() => load(`[\n${application}\n].`)).toThrow(cause);
});

test('any run of tokens is read, or refused in words', () => {
  const token = fc.constantFrom(
    '[',
    ']',
    '{',
    '}',
    ',',
    '.',
    '<<',
    '>>',
    '#{',
    '=>',
    '"a"',
    '"',
    '1',
    'rabbit',
    'constructor',
  );
  const readOrRefused = (tokens) => {
    try {
      return Array.isArray(parseErlangConfig(`[{${tokens.join(' ')}}].`, 'file'));
    } catch (error) {
      return error instanceof StartError;
    }
  };
  fc.assert(fc.property(fc.array(token, { maxLength: 7 }), readOrRefused), { seed: 1, numRuns: 2000 });
});
