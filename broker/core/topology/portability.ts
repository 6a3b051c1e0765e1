/* What Warren takes and RabbitMQ 4.3 does not, in keys and patterns, each with a spelling that it does take. */

/** RabbitMQ has had this limit since 4.3.5. */
const MOST_HASHES = 2;

export function hasTooManyHashes(topicKey: string): boolean {
  return topicKey.includes('#') && topicKey.split('.').filter((word) => word === '#').length > MOST_HASHES;
}

/** Returns a key that matches the same routing keys: in a run of wildcards one `#` does the work of all. */
export function withFewestHashes(topicKey: string): string {
  let hasHash = false;
  const words = topicKey.split('.').filter((word) => {
    const isSpare = hasHash && word === '#';
    if (word !== '*') hasHash = word === '#';
    return !isSpare;
  });
  return words.join('.');
}

/** Matches an escape or a whole class, so that what is inside one is not mistaken for syntax. */
const TOKENS = /\\u[\da-f]{4}|\\.|\[(?:\\.|[^\]\\])*\]/gis;
const CLASSES = new Map([
  ['[^]', '[\\s\\S]'],
  ['[]', '[^\\s\\S]'],
]);

/** Rewrites a pattern for PCRE, which has no `\u` and no empty class. */
export function inPcre(pattern: string): string {
  const withCodePoints = (text: string): string =>
    text.replace(/\\(?:u([\da-fA-F]{4})|.)/gs, (escape, digits?: string) => (digits ? `\\x{${digits}}` : escape));
  const withClasses = pattern.replace(TOKENS, (token) => CLASSES.get(token) ?? token);
  const spelled = withCodePoints(withClasses);
  // RabbitMQ matches bytes unless the pattern says otherwise.
  return spelled === withClasses ? spelled : `(*UTF)${spelled}`;
}

export const isRefusedByPcre = (pattern: string): boolean => inPcre(pattern) !== pattern;
