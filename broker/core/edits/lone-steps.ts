import type { Casualty, Change } from '../../contract/index.ts';
import { badRequest, Refusal } from '../../fields/index.ts';
import type { User } from '../access/users.ts';
import type { ClientRef } from '../queue/client-refs.ts';
import { clientsIn } from '../session/client.ts';
import { checkPolicy } from '../topology/policies/policies.ts';
import type { Policy } from '../topology/policies/policy-set.ts';
import type { VhostDraft } from './draft.ts';
import { casualty, lossOfVhost } from './losses.ts';
import type { TopologyChange } from './steps.ts';
import { lossesToPolicy } from './trimming.ts';

/** A change that is an edit by itself. The broker has its own way to make it, and the draft only foresees what follows. */
export type LoneChange = Exclude<Change, TopologyChange>;

export interface LoneStep {
  losses: Casualty[];
  /** It ends this client, or one of its consumers. */
  client?: ClientRef;
  carryOut(): unknown;
}

const NOTHING: LoneStep = { losses: [], carryOut: () => undefined };

export function isLone(change: Change): change is LoneChange {
  return /-(policy|connection|consumer|vhost)$/.test(change.do);
}

function checkTag({ name, tags }: User, tag: 'administrator' | 'policymaker'): void {
  if (tags.includes(tag) || tags.includes('administrator')) return;
  throw new Refusal('ACCESS_REFUSED', `this needs the tag '${tag}', which user '${name}' lacks`, { rule: 'request' });
}

function checkHandling(user: User, client: ClientRef): void {
  if (client.user !== user) checkTag(user, 'administrator');
}

function policyStep(draft: VhostDraft, change: Extract<Change, { do: `${string}-policy` }>): LoneStep {
  const { vhost } = draft;
  const { name } = change;
  const kind = change.do === 'delete-operator-policy' ? 'operator-policy' : 'policy';
  const old = vhost.policies.of(kind).get(name);
  if (!('policy' in change)) {
    if (!old) return NOTHING;
    const losses = [casualty(old, 'policy', name), ...lossesToPolicy(vhost, kind, name)];
    return { losses, carryOut: () => vhost.policies.delete(kind, name) };
  }
  if (old && change.do === 'create-policy') {
    draft.clashes.push({ kind: 'policy', name });
    return NOTHING;
  }
  const { pattern, priority, definition, 'apply-to': applyTo } = change.policy;
  const policy: Policy = { name, pattern, priority, applyTo, definition: definition as Policy['definition'] };
  checkPolicy('policy', policy);
  return {
    losses: [...(old ? [casualty(old, 'policy', name, 'replaced')] : []), ...lossesToPolicy(vhost, kind, name, policy)],
    carryOut: () => vhost.policies.put('policy', policy),
  };
}

/** What has gone already needs nothing done, so that a second press of a button does nothing more. */
export function loneStep(draft: VhostDraft, user: User, change: LoneChange): LoneStep {
  const { vhost } = draft;
  switch (change.do) {
    case 'delete-vhost':
      checkTag(user, 'administrator');
      if (vhost.options.protectedFromDeletion) throw badRequest(`vhost '${vhost.name}' is protected from deletion`);
      return { losses: [lossOfVhost(vhost)], carryOut: () => vhost.broker.deleteVhost(vhost.name) };
    case 'close-connection':
    case 'cut-connection': {
      const client = clientsIn(vhost).find(({ name }) => name === change.name);
      if (!client) return NOTHING;
      checkHandling(user, client);
      draft.disconnect(client);
      const close = (): void => client.close('Closed via management plugin');
      const losses = [casualty(client, 'connection', client.name)];
      return { losses, client, carryOut: change.do === 'cut-connection' ? () => client.cut() : close };
    }
    case 'cancel-consumer': {
      const queues = [...vhost.queues.values(), ...vhost.replyQueues.values()];
      const consumer = queues.flatMap(({ consumers }) => [...consumers]).find(({ id }) => String(id) === change.id);
      if (!consumer) return NOTHING;
      const { client } = consumer.session;
      checkHandling(user, client);
      if (vhost.queues.has(consumer.queue.name)) draft.leaving.add(consumer);
      const losses = [casualty(consumer, 'consumer', consumer.tag)];
      return { losses, client, carryOut: () => consumer.queue.unsubscribe(consumer, 'broker') };
    }
    default:
      checkTag(user, change.do === 'delete-operator-policy' ? 'administrator' : 'policymaker');
      return policyStep(draft, change);
  }
}
