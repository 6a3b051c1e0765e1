import type { FindingCode, Ports, TlsStatus } from '../../../../contract/index.ts';
import { peerText } from '../../../clients.ts';
import type { Detector, Tools } from '../../detector.ts';
import type { Report } from '../../findings.ts';
import { HTTP_REQUEST, isTls, listenerFor, pluginPortMistake } from './other-ports.ts';

export interface ListenerMistake {
  kind: 'not-http' | 'plain-to-tls' | 'tls-failed';
  peer: { address: string; port: number };
  /** It is the port that was dialled. */
  port?: number;
  firstBytes?: Buffer;
  reason?: string;
  cause?: 'untrusted-ca' | 'bad-certificate' | 'client-certificate' | 'nothing-shared';
}

function codeFor(start: string): FindingCode {
  if (isTls(start)) return 'tls-to-plain-port';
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

/** Returns whether a plugin's protocol or port is concerned, and the mistake has been reported as such. */
function reportsPluginPort(tools: Tools, start: string, peer: string, port: number, isWebSocket = false): boolean {
  const mistake = pluginPortMistake(start, port, tools.listeners().ports, isWebSocket);
  if (mistake)
    tools.findings.report({ code: 'wrong-port', vhost: undefined, ...mistake, facts: { peer, ...mistake.facts } });
  return mistake !== undefined;
}

export function reportListenerMistake(
  tools: Tools,
  { kind, peer: from, port = 0, firstBytes, reason = '', cause }: ListenerMistake,
): void {
  const { ports, tls } = tools.listeners();
  const peer = peerText(from.address, from.port);
  const start = firstBytes?.toString('latin1', 0, 8) ?? '';
  const isHttp = HTTP_REQUEST.test(start);
  // A request that is merely malformed has come to the right port.
  if (kind === 'not-http' && isHttp) return;
  if (kind !== 'tls-failed' && reportsPluginPort(tools, start, peer, port)) return;
  if (kind === 'not-http')
    return listenerFor(start) === 'amqp' ? reportWrongPort(tools, 'amqp-to-http-port', peer, ports.http) : undefined;
  if (kind === 'plain-to-tls' && port !== ports.amqps) return reportWrongPort(tools, 'unknown-protocol', peer, port);
  if (kind === 'plain-to-tls')
    return reportWrongPort(tools, isHttp ? 'http-to-amqp-port' : 'plain-to-tls-port', peer, ports.amqps);
  const failure = handshakeFailure(tls, cause);
  if (!failure) return;
  const facts = { peer, reason, ...failure.facts };
  tools.findings.report({ code: 'tls-handshake', vhost: undefined, ...failure, subject: failure.variant, facts });
}

/** The first bytes on a port belong to another protocol. */
export const wrongPort: Detector = (tools) => ({
  wrongProtocol(client, firstBytes) {
    const { peer } = tools.profiles.of(client).view;
    const { port, isWebSocket } = client.endpoints;
    const start = firstBytes.toString('latin1');
    if (!reportsPluginPort(tools, start, peer, port, isWebSocket)) reportWrongPort(tools, codeFor(start), peer, port);
  },
});
