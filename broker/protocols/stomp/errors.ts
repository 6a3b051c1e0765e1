import { Refusal, type Reply, type StompMistake } from '../../fields/index.ts';

/** What STOMP itself refuses. As in RabbitMQ, it is answered with an ERROR frame and the connection mostly stays open. */
export class StompError extends Refusal {
  /** This goes in the frame's `message` header, and the error's own message in the body. */
  readonly title: string;

  constructor(title: string, detail: string, mistake: StompMistake = 'frame', value?: string) {
    super('COMMAND_INVALID', detail, { rule: 'stomp', argument: mistake, value });
    this.title = title;
  }
}

/** RabbitMQ gives this title to whatever it did not foresee, and says no more. */
export const badValue = (header: string, value: string, expected: string): StompError =>
  new StompError('Processing error', `The '${header}' header must be ${expected}, but is '${value}'.\n`);

export interface ErrorReply extends Reply {
  /** It is undefined where RabbitMQ hangs up without a word. */
  title: string | undefined;
  detail: string;
}

const reply = (title: string | undefined, detail: string, endsConnection: boolean): ErrorReply => ({
  code: 0,
  text: title === undefined ? detail : `${title}: ${detail.trim().replaceAll('\n', ' ')}`,
  endsConnection,
  title,
  detail,
});

function loginDetail({ facts: { rule, kind, name = '', value }, message }: Refusal): string {
  if (rule !== 'login') return kind === 'vhost' ? `Virtual host '${name}' access denied` : message;
  return name === 'guest' && value === 'remote' ? 'non-loopback access denied' : `Access refused for user '${name}'`;
}

/** A refusal as an ERROR frame tells it. Whatever would close a 0-9-1 channel ends the connection. */
export function replyTo(error: Refusal, isConnected: boolean): ErrorReply {
  const { reason, message, facts } = error;
  if (error instanceof StompError) return reply(error.title, message, facts.argument === 'duplicate-id');
  if (facts.rule === 'stomp' && reason === 'FRAME_ERROR') return reply(undefined, message, true);
  if (!isConnected && reason !== 'CONNECTION_FORCED') return reply('Bad CONNECT', loginDetail(error), false);
  const isBare = facts.rule === 'topic-permission' && facts.argument === 'read';
  return reply(reason.toLowerCase(), isBare ? message : `${reason} - ${message}`, true);
}

/** The stream cannot be read any further. */
export const unreadable = (text: string, mistake: StompMistake = 'malformed'): Refusal =>
  new Refusal('FRAME_ERROR', text, { rule: 'stomp', argument: mistake });

export function integerIn(header: string, value: string, least: number, most: number): number {
  const number = /^ *[-+]?\d+ *$/.test(value) ? Number(value) : NaN;
  if (number >= least && number <= most) return number;
  throw badValue(header, value, `a whole number from ${least} to ${most}`);
}
