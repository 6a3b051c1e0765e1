import { ApiError, describeRemoteProblem, type RemoteProblem } from '../contract/index.ts';
import type { Log } from '../core/index.ts';

type Code = RemoteProblem['code'];

/** RabbitMQ did not give what was asked. To the studio that is a 502, since a 401 would log it out of Warren. */
export class RemoteError extends ApiError {
  readonly problem: RemoteProblem;
  /** RabbitMQ's management API answered with this status, if it answered. */
  readonly remoteStatus: number | undefined;

  constructor(
    code: Code,
    facts: RemoteProblem['facts'],
    { status = 502, remoteStatus, cause }: { status?: ApiError['status']; remoteStatus?: number; cause?: unknown } = {},
  ) {
    super(status, describeRemoteProblem({ code, facts }), { cause, problem: { code, facts } });
    this.problem = { code, facts };
    this.remoteStatus = remoteStatus;
  }
}

/** Makes a `catch` handler that gives `fallback` in place of one kind of refusal. */
export function onStatus<T>(status: number, fallback: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof RemoteError && error.remoteStatus === status) return fallback;
    throw error;
  };
}

/** These codes come from Node's sockets, from OpenSSL and from `fetch`. The first that matches counts. */
const NETWORK_CODES: [RegExp, Code][] = [
  [/^ECONNREFUSED$/, 'closed-port'],
  [/^(ENOTFOUND|EAI_)/, 'unknown-host'],
  [/^(E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL)$/, 'no-route'],
  [/^(ETIMEDOUT|UND_ERR_\w+_TIMEOUT|TimeoutError)$/, 'timed-out'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'cut-off'],
  [/^(HPE_|HTTPParserError$)/, 'not-http'],
  [/^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|UNKNOWN_PROTOCOL)$/, 'not-tls'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'misnamed-certificate'],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, 'outdated-certificate'],
  [/^(ERR_SSL_|EPROTO$)/, 'tls-refused'],
  [/SELF_SIGNED|^UNABLE_TO_|^CERT_|^INVALID_(CA|PURPOSE)$/, 'untrusted-certificate'],
];

/** Names the problem of a failed connection, if the error or one of its causes is a known one. */
export function networkProblem(error: unknown): Code | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code } = error as { code?: unknown };
  const mark = typeof code === 'string' ? code : error.name;
  return NETWORK_CODES.find(([pattern]) => pattern.test(mark))?.[1] ?? networkProblem(error.cause);
}

/** Gives any failure a code that the studio can word. The details of one that nobody foresaw go to the log, and not to the screen. */
export function asRemoteError(error: unknown, address: string, log: Log): RemoteError {
  if (error instanceof RemoteError) return error;
  log.warn({ err: error }, `What ${address} answered could not be shown`);
  return new RemoteError('not-shown', { address }, { cause: error });
}
