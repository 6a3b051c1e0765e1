import type { Choice, MessageEdits, ReturnRequest, StayCause, TriageResult } from '../../contract/index.ts';
import {
  checkAccess,
  checkOwner,
  FifoQueue,
  findRoute,
  type Message,
  Publisher,
  type Queue,
} from '../../core/index.ts';
import { edited } from '../../core/triage/edited.ts';
import { diagnose, readdressed } from '../../core/triage/failure.ts';
import { Chooser, checkReturn } from '../../core/triage/groups.ts';
import type { Sifting } from './sifting.ts';

/** A `CC` header leads a returned message to no further queue. */
const BY_KEY_ALONE = { flags: 0, properties: {} };

function sendAsItIs({ vhost, source }: Sifting, message: Message, target: Queue): boolean {
  if (isFull(target, message)) return false;
  if (message.traceId !== 0) vhost.observer.moved?.(source, target, message);
  target.enqueue(message.withTtl());
  return true;
}

/** It is the user's own publish, with a story of its own, so that its readers are not shown what was edited out. */
function sendEdited({ vhost, user, source }: Sifting, message: Message, target: Queue, edits: MessageEdits): boolean {
  const { properties, body } = edited(message, edits);
  const publisher = new Publisher(vhost, { user });
  publisher.aim('', target.name);
  const own = publisher.admit(publisher.compose(message.exchange, message.rawRoutingKey, properties, body));
  if (isFull(target, own)) return false;
  if (message.traceId !== 0) vhost.observer.discarded?.(source, message, 'edited');
  publisher.editedId = message.traceId;
  publisher.send(own, findRoute(vhost.defaultExchange, target.name, BY_KEY_ALONE), false);
  return true;
}

function isFull(target: Queue, { bodySize }: Message): boolean {
  return target instanceof FifoQueue && target.exceeds(1, bodySize);
}

function targetNamed({ vhost, source }: Sifting, name: string): Queue | StayCause {
  if (name === '') return 'unknown';
  const target = vhost.queues.get(name);
  if (!target) return 'missing';
  return target === source || target.owner ? 'refused' : target;
}

/**
 * Puts each chosen message at the end of the queue that it came from, and of no other that its exchange leads to.
 * Resolves once that is on disk.
 */
export async function returnLetters(sifting: Sifting, request: ReturnRequest): Promise<TriageResult> {
  const { vhost, user, source, epoch } = sifting;
  const { to, edits, ...choice } = request;
  const chooser = new Chooser(choice, epoch);
  checkReturn(request, source.name);
  // The right that publishing to a queue by name would take, as for a move.
  const checkRight = (): void => checkAccess({ user }, 'write', vhost.defaultExchange);
  checkRight();
  if (to !== undefined) checkOwner({ user }, vhost.queue(to));
  await sifting.run(
    {
      isDone: () => chooser.isExhausted,
      takes({ message, sequence }) {
        const diagnosis = diagnose(message, sifting);
        if (!chooser.picks(sequence, () => diagnosis)) return false;
        const name = to ?? diagnosis.origin;
        const target = targetNamed(sifting, name);
        if (typeof target === 'string') return chooser.stays(target, name);
        const back = readdressed(message, diagnosis.address ?? { exchange: '', routingKey: name });
        // The log has the new copy before it loses the old one, so a crash can double a message but not lose it.
        const isSent = edits ? sendEdited(sifting, back, target, edits) : sendAsItIs(sifting, back, target);
        if (!isSent) return chooser.stays('full', name);
        chooser.done++;
        return true;
      },
    },
    async () => {
      if (vhost.congested) await vhost.synced();
      checkRight();
    },
  );
  await vhost.synced();
  return chooser.result;
}

/** As in a purge, the messages are not dead-lettered again. Resolves once that is on disk. */
export async function discardLetters(sifting: Sifting, choice: Choice): Promise<TriageResult> {
  const { vhost, source, epoch } = sifting;
  const chooser = new Chooser(choice, epoch);
  await sifting.run({
    isDone: () => chooser.isExhausted,
    takes({ message, sequence }) {
      if (!chooser.picks(sequence, () => diagnose(message, sifting))) return false;
      if (message.traceId !== 0) vhost.observer.discarded?.(source, message, 'purged');
      chooser.done++;
      return true;
    },
  });
  await vhost.synced();
  return chooser.result;
}
