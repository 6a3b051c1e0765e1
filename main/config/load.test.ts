import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeCertificate } from '../../tests/support/certificates.ts';
import { scratchDir, scratchFile } from '../../tests/support/scratch.ts';
import { loadConfig } from './load.ts';

const load = (text: string | Buffer, env = {}) => loadConfig(scratchFile('rabbitmq.conf', text), env);

const CLEAN = `default_user = shop
default_pass = 'p#ss = word'
listeners.tcp.1 = 5673
listeners.tcp.2 = ::1:5674
heartbeat = 10
disk_free_limit.absolute = 2GB
`;

test('reads logins, listeners and limits', () => {
  expect(load(CLEAN)).toMatchObject({
    broker: { defaultUser: 'shop', defaultPassword: 'p#ss = word', heartbeatSeconds: 10, diskFreeLimitBytes: 2e9 },
    listeners: { amqp: [{ port: 5673 }, { host: '::1', port: 5674 }] },
    warnings: [],
  });
});

test.each([
  ['a byte order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['comments and blank lines', `## mine\n\n${CLEAN.replaceAll('\n', ' # why\n \n')}`],
  ['tabs and capitals', CLEAN.replace(/^(\S+) = /gm, (_, key) => `\t${key.toUpperCase()}\t=`)],
  ['an earlier line that is overridden', `heartbeat = 99\n${CLEAN.trim()}`],
])('gives the same result with %s', (_, text) => {
  expect(load(text)).toEqual(load(CLEAN));
});

test.each([
  ['1024', 1024],
  ['1MB', 1e6],
  ['1MiB', 2 ** 20],
  ['1 Gi', 2 ** 30],
  ['1.5gb', 1.5e9],
])('an absolute limit of %s wins over a relative one', (text, bytes) => {
  const config = load(`vm_memory_high_watermark.absolute = ${text}\nvm_memory_high_watermark.relative = 0.4`);
  expect(config.broker.memoryLimitBytes).toBe(bytes);
});

test('the environment wins over the file, and fills in $(NAME)', () => {
  const env = { RABBITMQ_DEFAULT_USER: 'ops', RABBITMQ_DEFAULT_VHOST: '', STAGE: 'test' };
  expect(load('default_user = shop\ndefault_vhost = app-$(STAGE)', env).broker).toEqual({
    defaultUser: 'ops',
    defaultVhost: 'app-test',
  });
});

test('a path is relative to the file', () => {
  const file = scratchFile('rabbitmq.conf', 'management.load_definitions = defs.json');
  writeFileSync(join(dirname(file), 'defs.json'), '{}');
  expect(loadConfig(file, {}).definitionsFile).toBe(join(dirname(file), 'defs.json'));
});

test.each([
  ['channel_max = 0', { channelMax: 65_535 }],
  ['max_channels_per_connection = 9', { channelMax: 9 }],
  ['max_connections = infinity', { maxConnections: Infinity }],
  ['connection_max = 50\nranch_connection_max = 20', { maxConnections: 20 }],
  ['frame_max = 128KB', { frameMax: 131_072 }],
  ['frame_max = 0', { frameMax: 2 ** 27 }],
  ['handshake_timeout = infinity', { handshakeTimeoutMs: Infinity }],
  ['default_queue_type = rabbit_stream_queue', { defaultQueueType: 'stream' }],
  ['queue_types.quorum.enabled = off\nqueue_types.stream.enabled = on', { disabledTypes: ['quorum'] }],
  ['vm_memory_high_watermark.relative = 0.5\ntotal_memory_available_override_value = 2GB', { memoryLimitBytes: 1e9 }],
])('reads %j', (text, broker) => {
  expect(load(text)).toMatchObject({ broker, warnings: [] });
});

test.each([
  ['"sesame"', '"sesame"', /:1: default_pass: the double quotes are part of the value/],
  ['ses#ame', 'ses', /:1: default_pass: the value ends at the #/],
])('reads the password %s as RabbitMQ does, and says so without showing it', (written, read, warning) => {
  const { broker, warnings } = load(`default_pass = ${written}\nheartbeat = "5"`);
  expect(broker).toEqual({ defaultPassword: read, heartbeatSeconds: 5 });
  expect(warnings).toEqual([expect.stringMatching(warning)]);
  expect(warnings[0].split(': default_pass:')[1]).not.toContain('ses');
});

test.each([
  ['cluster_formation.k8s.host = $(NOT_SET)', /is ignored: Warren is a single node/],
  ['shovel.password = encrypted:abc', /does not have that plugin/],
  ['management.path_prefix = /mq', /the HTTP API at \/api/],
  ['definitions.skip_if_unchanged = true', /at every start/],
  ['hartbeat = 5', /Did you mean heartbeat\?/],
  ['disk_free_limit = 1GB', /Did you mean disk_free_limit\./],
])('says what comes of "%s"', (line, warning) => {
  expect(load(line)).toMatchObject({ broker: {}, warnings: [expect.stringMatching(warning)] });
});

test('names every line that stops the start at once', () => {
  expect(() => load('heartbeat = soon\nproxy_protocol = true\nframe_max = 5')).toThrow(/:2: .*\n.*:1: .*\n.*:3: /);
});

test('skips a cipher suite that has been withdrawn', () => {
  const { tls, warnings } = load(
    'ssl_options.ciphers.1 = ECDH-RSA-AES256-SHA\nssl_options.ciphers.2 = TLS_AES_256_GCM_SHA384',
  );
  expect(tls.context.ciphers).toBe('TLS_AES_256_GCM_SHA384');
  expect(warnings).toEqual([expect.stringContaining('ECDH-RSA-AES256-SHA is ignored')]);
});

test('names each key that it ignores', () => {
  const text = 'log.console = true\nloopback_users.guest = false\nauth_backends.1 = internal\n__proto__ = 1';
  expect(load(text).warnings).toEqual([
    expect.stringMatching(/rabbitmq\.conf:1: log\.console is ignored/),
    expect.stringMatching(/:2: loopback_users\.guest is ignored: guest never logs in from another machine/),
    expect.stringMatching(/:4: __proto__ is ignored/),
  ]);
});

test.each([
  ['heartbeat = soon', /heartbeat: expected a whole number from 0 to 65535, but got "soon"/],
  ['listeners.tcp.default = 70000', /from 0 to 65535/],
  ['listeners.tcp.default = example.org:5672', /an IP address/],
  ['vm_memory_high_watermark.relative = 0,6', /a number such as 0\.6/],
  ['default_user =', /expected a name/],
  ['default_pass = $(NOT_SET)', /NOT_SET is not set/],
  ['default_pass = encrypted:abc', /encrypted values/],
  ['default_pass: secret', /expected "key = value"$/],
  ['[section]', /no \[sections\]/],
  ['auth_backends.1 = ldap', /protection that Warren cannot give/],
  ['auth_mechanisms.1 = EXTERNAL', /cannot turn passwords off/],
  ['management.ssl.port = 15671', /without TLS/],
  ['loopback_users.shop = true', /only guest/],
  ['default_permissions.wirte = ^shop', /Check its spelling/],
  ['ssl_options.verfy = verify_peer', /may be meant as protection/],
  ['ssl_options.ciphers.1 = RC4-NOPE', /none of the cipher suites/],
  ['http_dispatch.auth_backends.1 = ldap', /Remove the line/],
  ['trust_store.directory = certs', /protection/],
  ['management.restrictions.operator_policy_changes.disabled = true', /protection/],
  ['definitions.import_backend = https', /--definitions/],
  ['listeners.tcp.1 = local:/run/amqp.sock:0', /Unix socket/],
  ['default_users.app.read = (', /not a regular expression/],
  ['default_policies.operator.a.expires = 1 hour', /such as 500ms/],
  ['ssl_options.crl_check = true', /revocation/],
  ['ssl_options.verify = verify_peer', /needs ssl_options\.cacertfile/],
  ['ssl_options.fail_if_no_peer_cert = true', /needs ssl_options\.verify/],
  ['ssl_options.certfile = missing.pem', /holds no missing\.pem\. Put it there/],
  ['listeners.tcp = none', /need the plain port/],
])('stops at "%s" with the file, the line and the cause', (line, cause) => {
  expect(() => load(`listeners.ssl.default = 5671\n${line}`)).toThrow(/rabbitmq\.conf:2: /);
  expect(() => load(`listeners.ssl.default = 5671\n${line}`)).toThrow(cause);
});

test('says when a file is not UTF-8', () => {
  expect(() => load(Buffer.from(CLEAN, 'utf16le'))).toThrow(/is not UTF-8/);
});

test("refuses a key that is missing or is not the certificate's", async () => {
  const dir = scratchDir();
  const file = join(dir, 'rabbitmq.conf');
  await Promise.all([writeCertificate(dir, 'one'), writeCertificate(dir, 'other')]);
  writeFileSync(file, 'ssl_options.keyfile = other-key.pem\nssl_options.certfile = one.pem\nlisteners.ssl.1 = 5671');
  expect(() => loadConfig(file, {})).toThrow(/:1: ssl_options\.keyfile: .* is not the certificate's key/);
  writeFileSync(file, 'ssl_options.certfile = one.pem\nlisteners.ssl.1 = 5671');
  expect(() => loadConfig(file, {})).toThrow(/:1: .*keyfile is needed too/);
});
