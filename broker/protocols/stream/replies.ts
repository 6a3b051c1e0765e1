import type { Refusal } from '../../fields/index.ts';
import { CODE, type CommandName } from './codec/index.ts';

/** The protocol answers a refusal with a code alone. Its words go to the log and to the coach. */
export function codeOf(
  { reason, facts: { rule, argument, name, value } }: Refusal,
  command: CommandName | undefined,
): number {
  if (reason === 'INTERNAL_ERROR' && command !== 'Open') return CODE.internalError;
  if (rule === 'stream-frame' && argument === 'size') return CODE.frameTooLarge;
  if (reason === 'FRAME_ERROR' || reason === 'UNEXPECTED_FRAME') return CODE.unknownFrame;
  if (command === 'Open') return CODE.virtualHostAccessFailure;
  switch (rule) {
    case 'mechanism':
      return CODE.saslMechanismNotSupported;
    case 'login':
      return name === 'guest' && value === 'remote' ? CODE.loopbackOnly : CODE.authenticationFailure;
    case 'stream-login':
      return argument === 'user' ? CODE.cannotChangeUsername : CODE.cannotChangeMechanism;
    case 'permission':
      return CODE.accessRefused;
    case 'no-stream':
      return CODE.streamDoesNotExist;
    case 'stream-exists':
      return CODE.streamAlreadyExists;
    case 'stream-publisher':
      return argument === 'unknown' ? CODE.publisherDoesNotExist : CODE.preconditionFailed;
    case 'stream-subscription':
      if (argument === 'id') return CODE.subscriptionIdAlreadyExists;
      return argument === 'unknown' ? CODE.subscriptionIdDoesNotExist : CODE.preconditionFailed;
    default:
      return CODE.preconditionFailed;
  }
}

const LAST_WORDS: number[] = [CODE.unknownFrame, CODE.frameTooLarge];

/** A frame that cannot be read, and a refusal in the handshake, end the connection. Any other ends nothing. */
export const endsConnection = (code: number, command: CommandName | undefined): boolean =>
  LAST_WORDS.includes(code) || command === undefined || command === 'Open' || command === 'SaslAuthenticate';
