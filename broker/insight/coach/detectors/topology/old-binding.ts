import { type Binding, bindingIdentity, incomingOf, owningVhost, type Vhost } from '../../../../core/index.ts';
import type { ClientProfile } from '../../../clients.ts';
import type { Detector } from '../../detector.ts';
import { placeOf } from '../../findings.ts';

/** A queue with more bindings than this has them on purpose. */
const MOST_BINDINGS = 20;
const MOST_SUSPECTS = 50;

interface Declaration {
  view: ClientProfile['view'];
  at: number;
}

/** A program binds a new key, while a key that an earlier run bound, and this one has not, goes on routing. */
export const oldBinding: Detector = ({ profiles }) => {
  const declarations = new WeakMap<Binding, Declaration>();
  const suspects = new WeakMap<Vhost, Map<Binding, ClientProfile>>();

  function leftOver(binding: Binding, profile: ClientProfile): Binding | undefined {
    const { source, destination } = binding;
    const isOpen = (id: string): boolean => [...owningVhost(source).clients].some((client) => String(client.id) === id);
    if (!incomingOf(destination).has(binding) || incomingOf(destination).size > MOST_BINDINGS) return undefined;
    return [...incomingOf(destination)].find((other) => {
      const by = declarations.get(other)?.view.id;
      return (
        other.source === source && other.id < binding.id && by !== undefined && by !== profile.view.id && !isOpen(by)
      );
    });
  }

  return {
    requested({ client, vhost }, request) {
      if (request.action !== 'bind' || request.destinationKind !== 'queue') return;
      const queue = vhost.queues.get(request.destination);
      if (!queue || incomingOf(queue).size === 0 || incomingOf(queue).size > MOST_BINDINGS) return;
      const again = vhost.exchanges
        .get(request.source)
        ?.bindings.get(bindingIdentity(queue, request.key, request.arguments));
      if (again) declarations.set(again, { view: profiles.of(client).view, at: Date.now() });
    },
    bindingAdded(binding, requester) {
      const { destination } = binding;
      const vhost = owningVhost(destination);
      const profile = profiles.behind(requester);
      // An MQTT session is meant to keep its subscriptions.
      if (requester.client?.clientId !== undefined) return;
      if (!profile || destination.kind !== 'queue' || incomingOf(destination).size > MOST_BINDINGS) return;
      declarations.set(binding, { view: profile.view, at: Date.now() });
      const here = suspects.get(vhost) ?? new Map<Binding, ClientProfile>();
      if (here.size < MOST_SUSPECTS && leftOver(binding, profile)) suspects.set(vhost, here.set(binding, profile));
    },
    *survey(vhost) {
      for (const [binding, profile] of suspects.get(vhost) ?? []) {
        const old = leftOver(binding, profile);
        const declared = old && declarations.get(old);
        if (!old || !declared) suspects.get(vhost)?.delete(binding);
        else {
          const { key, source, destination } = binding;
          const about = { ...placeOf(source), ...placeOf(destination), client: profile, subject: key };
          const facts = { routingKey: key, oldKey: old.key, creator: declared.view.name, declaredAt: declared.at };
          yield { code: 'bindings-add-up', ...about, facts };
        }
      }
    },
  };
};
