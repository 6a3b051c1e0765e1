import { hasControlCharacter } from './sql-tokens.ts';
import { InvalidFilter } from './subject.ts';

/** Past this product of the two lengths a match could hold up other clients. RabbitMQ also gives up on a long one. */
const MOST_STEPS = 2 ** 25;

/** Returns the pattern's runs between one `%` and the next, as regular expressions that repeat nothing. */
function runsOf(pattern: string, escape: string | undefined): string[] {
  const runs: string[] = [];
  let run = '';
  let isEscaped = false;
  for (const character of pattern) {
    if (!isEscaped && character === escape) {
      isEscaped = true;
      continue;
    }
    if (hasControlCharacter(character)) throw new InvalidFilter('a LIKE pattern holds a control character');
    if (!isEscaped && character === '%') {
      runs.push(run);
      run = '';
    } else run += !isEscaped && character === '_' ? '.' : `\\u{${character.codePointAt(0)?.toString(16)}}`;
    isEscaped = false;
  }
  if (isEscaped) throw new InvalidFilter('a LIKE pattern ends in its escape character');
  return [...runs, run];
}

/** Each run is taken at the first place where it fits, so nothing is tried twice. The test takes a `byteString`. */
export function likeTest(pattern: string, escape: string | undefined): (bytes: string) => boolean {
  if (escape !== undefined && !/^.$/su.test(escape)) throw new InvalidFilter('ESCAPE takes one character');
  const runs = runsOf(pattern, escape).map(
    (run, place, all) => new RegExp(place === all.length - 1 ? `${run}$` : run, place === 0 ? 'suy' : 'sug'),
  );
  return (bytes) => {
    if (bytes.length * pattern.length > MOST_STEPS) return false;
    const text = Buffer.from(bytes, 'latin1').toString();
    let at = 0;
    return runs.every((run) => {
      run.lastIndex = at;
      const isFound = run.test(text);
      at = run.lastIndex;
      return isFound;
    });
  };
}
