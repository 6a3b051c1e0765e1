import type { Binding } from '../../../../core/index.ts';
import { headerTest, topicWords } from '../../../../routing/index.ts';
import type { Detector } from '../../detector.ts';
import { type Case, placeOf } from '../../findings.ts';

const isWildcard = (word: string): boolean => word === '*' || word === '#';

function ignoredHeader({ arguments: args }: Binding): string | undefined {
  const compared = headerTest(args).conditions.map(({ name }) => name);
  return [...args.keys()].find((name) => name !== 'x-match' && !compared.includes(name));
}

export function keyMistake(routingType: string, key: string): 'wildcard-on-direct' | 'wildcard-in-word' | undefined {
  if (!/[*#]/.test(key)) return undefined;
  const words = topicWords(key);
  if (routingType === 'direct') return words.some(isWildcard) ? 'wildcard-on-direct' : undefined;
  return routingType === 'topic' && words.some((word) => /[*#]/.test(word) && !isWildcard(word))
    ? 'wildcard-in-word'
    : undefined;
}

/** A binding does not mean what it seems to. */
export const bindingKeys: Detector = ({ findings, profiles }) => {
  const cases = new WeakMap<Binding, Case>();
  return {
    published({ vhost }, { traceId }, { exchange, routingKey, hops }) {
      const matched = exchange.routingType === 'fanout' && routingKey !== '' ? (hops[0]?.matched ?? []) : [];
      // The keys were meant to choose if one binding has this very key, and another has a key of its own.
      if (!matched.some(({ key }) => key === routingKey)) return;
      const stray = matched.find(
        ({ key, destination }) => destination.kind === 'queue' && !['', '#', routingKey].includes(key),
      );
      if (!stray) return;
      const about = { vhost, exchange: exchange.name, queue: stray.destination.name, message: traceId };
      cases.set(stray, findings.report({ code: 'key-ignored', ...about, facts: { routingKey, boundKey: stray.key } }));
    },
    bindingAdded(binding, requester) {
      const { source, destination, key } = binding;
      const header = source.routingType === 'headers' ? ignoredHeader(binding) : undefined;
      const code = header === undefined ? keyMistake(source.routingType, key) : 'ignored-header';
      if (!code) return;
      const about = { ...placeOf(destination), ...placeOf(source), client: profiles.behind(requester) };
      const facts = { routingKey: key, header };
      cases.set(binding, findings.report({ code, ...about, subject: header ?? key, facts }));
    },
    bindingRemoved(binding) {
      // One that goes with its temporary queue has not been put right.
      const { destination } = binding;
      if (destination.kind === 'exchange' || !destination.deleted) findings.withdraw(cases.get(binding));
    },
  };
};
