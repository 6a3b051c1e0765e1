import type { Observer, Publisher } from '../../core/index.ts';
import type { Scopes } from '../scope.ts';
import type { Allowance } from './sampler.ts';

/** A publisher has one from its first message on, and that is never in a batch. */
const allowanceOf = ({ sampling }: Publisher): Allowance => (sampling as { allowance: Allowance }).allowance;

/** A stream client's flood may pass the sampler in batches, unless a watch or a recording must see each message. */
export function batching(scopes: Scopes): Pick<Observer, 'allowsBatches' | 'batched'> {
  return {
    allowsBatches: (publisher) =>
      allowanceOf(publisher).refused && scopes.of(publisher.vhost).sampler.demands.size === 0,
    batched(publisher, count) {
      allowanceOf(publisher).asked += count;
    },
  };
}
