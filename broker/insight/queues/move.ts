import { setImmediate as nextTurn } from 'node:timers/promises';
import { ApiError, type MoveResult } from '../../contract/index.ts';
import {
  checkAccess,
  checkOwner,
  FifoQueue,
  isAllowed,
  readableQueue,
  type User,
  type Vhost,
} from '../../core/index.ts';

/** Moves the oldest ready messages, a slice at a time, and resolves with how many once that is on disk. */
export async function moveMessages(
  vhost: Vhost,
  user: User,
  fromName: string,
  toName: string,
  most = Infinity,
): Promise<MoveResult> {
  const from = readableQueue(vhost, { user }, fromName);
  // The rights that getting them and publishing them to the queue by name would take.
  checkAccess({ user }, 'write', vhost.defaultExchange);
  const to = vhost.queue(toName);
  checkOwner({ user }, to);
  if (to === from) throw new ApiError(400, `the messages are in '${toName}' already: choose another queue`);
  if (!(from instanceof FifoQueue))
    throw new ApiError(400, `'${fromName}' is a stream, from which nothing can be taken`);
  // Messages that arrive meanwhile stay, or a dead-letter loop would keep this going for ever.
  const wanted = Math.min(most, from.ready);
  let moved = 0;
  let isFull = false;
  const mayGoOn = (): boolean => isAllowed(user, 'read', from) && isAllowed(user, 'write', vhost.defaultExchange);
  while (!isFull && moved < wanted && vhost.running && from.ready > 0 && !to.deleted && mayGoOn()) {
    const slice = from.moveTo(to, wanted - moved);
    moved += slice.moved;
    isFull = slice.isFull;
    await (vhost.congested ? vhost.synced() : undefined);
    await nextTurn();
  }
  vhost.checkRunning();
  await vhost.synced();
  return isFull ? { moved, stayed: wanted - moved } : { moved };
}
