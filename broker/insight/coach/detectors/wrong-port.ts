import type { FindingCode, Hint } from '../../../contract/index.ts';
import { peerText } from '../../clients.ts';
import type { Detector } from '../detector.ts';
import type { Findings } from '../findings.ts';

export interface ListenerMistake {
  kind: 'amqp-to-http' | 'plain-to-tls' | 'tls-failed';
  peer: { address: string; port: number };
  firstBytes?: Buffer;
  /** The TLS library's words. */
  reason?: string;
}

const HTTP_REQUEST = /^(GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH) /;

function codeFor(start: string): FindingCode {
  if (start.startsWith('\x16\x03')) return 'tls-to-plain-port';
  if (HTTP_REQUEST.test(start)) return 'http-to-amqp-port';
  // The fifth byte tells plain from TLS and SASL, and the version follows.
  return start.startsWith('AMQP') && start.slice(5) === '\x01\x00\x00' ? 'amqp-1-0' : 'unknown-protocol';
}

/** A cause is stated only if the client's alert gave one. */
function alertHints(reason = ''): Hint[] {
  if (/unknown.ca/i.test(reason)) return [{ code: 'untrusted-ca', facts: {} }];
  return /bad.certificate|certificate.unknown/i.test(reason) ? [{ code: 'bad-certificate', facts: {} }] : [];
}

export function reportListenerMistake(findings: Findings, { kind, peer, firstBytes, reason }: ListenerMistake): void {
  const isHttp = HTTP_REQUEST.test(firstBytes?.toString('latin1', 0, 8) ?? '');
  const plain = isHttp ? 'http-to-amqp-port' : 'plain-to-tls-port';
  const code = ({ 'amqp-to-http': 'amqp-to-http-port', 'plain-to-tls': plain, 'tls-failed': 'tls-handshake' } as const)[
    kind
  ];
  const facts = { peer: peerText(peer.address, peer.port), ...(reason && { reason }) };
  findings.report({ code, vhost: undefined, facts, hints: alertHints(reason) });
}

/** The first bytes on the AMQP port belong to another protocol. */
export const wrongPort: Detector = ({ findings, clients }) => ({
  wrongProtocol(connection, firstBytes) {
    const facts = { peer: clients.of(connection).view.peer };
    findings.report({ code: codeFor(firstBytes.toString('latin1')), vhost: undefined, facts });
  },
});
