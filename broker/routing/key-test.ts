import { TopicMatcher } from './topic.ts';
import type { Rule } from './matcher.ts';

/** Tests routing keys against one topic pattern. */
export function keyTest(pattern: string): (routingKey: string) => boolean {
  const matcher = new TopicMatcher<Rule>();
  matcher.add({ key: pattern, arguments: new Map(), destination: { kind: 'queue', name: '' } });
  return (routingKey) => {
    const matches: Rule[] = [];
    matcher.match(routingKey, { properties: {} }, matches);
    return matches.length > 0;
  };
}
