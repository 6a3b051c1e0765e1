import type { FindingCode } from '../../../contract/index.ts';
import type { Binding } from '../../../core/index.ts';
import { headerTest, topicWords } from '../../../routing/index.ts';
import type { Detector } from '../detector.ts';

const isWildcard = (word: string): boolean => word === '*' || word === '#';

function ignoredHeader({ arguments: args }: Binding): string | undefined {
  const compared = headerTest(args).conditions.map(({ name }) => name);
  return [...args.keys()].find((name) => name !== 'x-match' && !compared.includes(name));
}

function keyMistake({ source: { routingType }, key }: Binding): FindingCode | undefined {
  if (!/[*#]/.test(key)) return undefined;
  const words = topicWords(key);
  if (routingType === 'direct') return words.some(isWildcard) ? 'wildcard-on-direct' : undefined;
  return routingType === 'topic' && words.some((word) => /[*#]/.test(word) && !isWildcard(word)) ? 'wildcard-in-word' : undefined;
}

/** A binding that does not mean what it seems to. */
export const bindingKeys: Detector = ({ findings, clients }) => ({
  bindingAdded(binding, actor) {
    const { source, destination, key } = binding;
    const header = source.routingType === 'headers' ? ignoredHeader(binding) : undefined;
    const code = header === undefined ? keyMistake(binding) : 'ignored-header';
    if (!code) return;
    findings.report({
      code,
      vhost: source.vhost,
      client: clients.behind(actor),
      exchange: source.name,
      queue: destination.kind === 'queue' ? destination.name : undefined,
      facts: header === undefined ? { routingKey: key } : { header },
    });
  },
});
