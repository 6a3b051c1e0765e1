import { type BindingVerdict, type HeaderVerdict, valueText, type WordVerdict } from '#broker/contract';
import type { TextKey, TextValues } from '../../i18n/index.ts';

interface Sentence {
  key: TextKey;
  values?: TextValues;
}

function topicSentences(words: readonly WordVerdict[]): Sentence[] {
  const failed = words.findIndex(({ matched }) => !matched);
  const miss = words[failed];
  if (!miss) {
    const wildcards = words.filter(({ pattern }) => pattern === '#' || pattern === '*');
    if (wildcards.length === 0) return [{ key: 'inspector.why.sameWords' }];
    return wildcards
      .slice(0, 3)
      .map(({ pattern, words: taken }) =>
        taken.length === 0
          ? { key: 'inspector.why.tookNone' }
          : { key: 'inspector.why.took', values: { pattern, count: taken.length } },
      );
  }
  const position = words.slice(0, failed).reduce((sum, verdict) => sum + verdict.words.length, 1);
  const values = { position, pattern: miss.pattern, word: miss.words.join('.') };
  if (miss.pattern === null) return [{ key: 'inspector.why.leftOver', values }];
  return [{ key: miss.words.length === 0 ? 'inspector.why.tooShort' : 'inspector.why.wrongWord', values }];
}

function headerSentence({ expected, actual, result }: HeaderVerdict): Sentence {
  const values = {
    name: expected.name,
    expected: valueText(expected.value),
    actual: actual && valueText(actual.value),
    expectedType: expected.type,
    actualType: actual?.type,
  };
  return { key: `inspector.why.header.${result}`, values };
}

/** Puts the broker's verdict on a binding into words. It decides nothing itself. */
export function sentencesOf({ detail, matched, routingKey, source }: BindingVerdict): Sentence[] {
  switch (detail.kind) {
    case 'fanout':
      return [{ key: 'inspector.why.fanout' }];
    case 'direct':
      if (source === '') return [{ key: 'inspector.why.byName' }];
      return [
        {
          key: matched ? 'inspector.why.sameKey' : 'inspector.why.otherKey',
          values: { key: detail.key, expected: routingKey },
        },
      ];
    case 'topic':
      return topicSentences(detail.words);
    case 'headers':
      return [
        { key: detail.mode.startsWith('any') ? 'inspector.why.any' : 'inspector.why.all' },
        ...detail.headers.map(headerSentence),
      ];
    case 'random':
      return [{ key: matched ? 'inspector.why.drawn' : 'inspector.why.notDrawn', values: { total: detail.total } }];
    case 'hash':
      return [
        {
          key: matched ? 'inspector.why.hashed' : 'inspector.why.notHashed',
          values: { weight: detail.weight, total: detail.totalWeight },
        },
      ];
  }
}
