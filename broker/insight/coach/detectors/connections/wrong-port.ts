import type { FindingCode, Ports, TlsStatus } from '../../../../contract/index.ts';
import { peerText } from '../../../clients.ts';
import type { Detector, Tools } from '../../detector.ts';
import type { Report } from '../../findings.ts';

export interface ListenerMistake {
  kind: 'amqp-to-http' | 'plain-to-tls' | 'tls-failed';
  peer: { address: string; port: number };
  firstBytes?: Buffer;
  reason?: string;
  cause?: 'untrusted-ca' | 'bad-certificate' | 'client-certificate' | 'nothing-shared';
}

const HTTP_REQUEST = /^(GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH) /;

function codeFor(start: string): FindingCode {
  if (start.startsWith('\x16\x03')) return 'tls-to-plain-port';
  if (HTTP_REQUEST.test(start)) return 'http-to-amqp-port';
  // The fifth byte tells plain from TLS and SASL, and the version follows.
  return start.startsWith('AMQP') && start.slice(5) === '\x01\x00\x00' ? 'amqp-1-0' : 'unknown-protocol';
}

function handshakeFailure(
  tls: TlsStatus,
  cause: ListenerMistake['cause'],
): Pick<Report, 'variant' | 'facts' | 'hints'> | undefined {
  // Without a certificate to serve, the client is not at fault.
  if (tls.state !== 'ready') return undefined;
  if (cause === 'client-certificate' || cause === 'nothing-shared') return { variant: cause };
  const hints = cause ? [{ code: cause, facts: {} }] : [];
  const facts = { caFile: tls.caFile ?? undefined, names: tls.names.join(', ') };
  // The file beside a user's own certificate is the CA for clients, which need not be its issuer.
  return { variant: tls.ownCertificate ? 'own-certificate' : undefined, facts, hints };
}

function reportWrongPort({ findings, listeners }: Tools, code: FindingCode, peer: string, port: number): void {
  const { ports, tls } = listeners();
  const hasTls = ports.amqps !== 0 && tls.state !== 'failed';
  const isOff = code === 'tls-to-plain-port' ? !hasTls : code === 'http-to-amqp-port' && ports.http === 0;
  // The ports can be moved while the finding stands.
  const liveFacts = (): Ports => ({ ...listeners().ports, amqp: listeners().ports.amqp || port });
  findings.report({
    code,
    variant: isOff ? 'off' : undefined,
    vhost: undefined,
    facts: { peer, port, ...liveFacts() },
    liveFacts,
  });
}

export function reportListenerMistake(
  tools: Tools,
  { kind, peer: from, firstBytes, reason = '', cause }: ListenerMistake,
): void {
  const { ports, tls } = tools.listeners();
  const peer = peerText(from.address, from.port);
  if (kind === 'amqp-to-http') return reportWrongPort(tools, 'amqp-to-http-port', peer, ports.http);
  const isHttp = HTTP_REQUEST.test(firstBytes?.toString('latin1', 0, 8) ?? '');
  if (kind === 'plain-to-tls')
    return reportWrongPort(tools, isHttp ? 'http-to-amqp-port' : 'plain-to-tls-port', peer, ports.amqps);
  const failure = handshakeFailure(tls, cause);
  if (!failure) return;
  const facts = { peer, reason, ...failure.facts };
  tools.findings.report({ code: 'tls-handshake', vhost: undefined, ...failure, subject: failure.variant, facts });
}

/** The first bytes on the AMQP port belong to another protocol. */
export const wrongPort: Detector = (tools) => ({
  wrongProtocol(client, firstBytes) {
    const { peer } = tools.profiles.of(client).view;
    reportWrongPort(tools, codeFor(firstBytes.toString('latin1')), peer, client.endpoints.port);
  },
});
