import { distance } from 'fastest-levenshtein';
import { ARGUMENTS } from '../../../../contract/management/arguments.ts';
import { type Requester, ARGUMENTS_BY_TYPE, type Binding, type Exchange, type Queue } from '../../../../core/index.ts';
import { valueLiteral } from '../../../../fields/json/index.ts';
import { fieldToJson, integerOf, type Table } from '../../../../fields/index.ts';
import type { Detector } from '../../detector.ts';
import { type Case, placeOf, type Report } from '../../findings.ts';

const MOST_EDITS = 2;
const MOST_ARGUMENTS_READ = 50;

const EXCHANGE_ARGUMENTS = [...ARGUMENTS.exchange.keys()];

const namesIn = (args: Table): string[] => [...args.keys()].slice(0, MOST_ARGUMENTS_READ);
/** Frameworks pass `x-queue-type` with every declaration, where it is as harmless as it is useless. */
const isOfQueues = (name: string): boolean => ARGUMENTS.queue.has(name) && name !== 'x-queue-type';

function meantBy(typed: string, known: string[]): string | undefined {
  if (known.includes(typed) || ARGUMENTS.queue.has(typed)) return undefined;
  const bare = (name: string): string => name.toLowerCase().replaceAll('_', '-').replace(/^x-/, '');
  return known.find((name) => distance(bare(name), bare(typed)) <= MOST_EDITS);
}

type Mistake = Pick<Report, 'code' | 'variant' | 'facts'>;

/** Unlike every other number, this one is not refused when it has the wrong type. */
function ignoredLimit({ arguments: args, settings }: Queue): Mistake | undefined {
  const argument = 'x-delivery-limit';
  const field = args.get(argument);
  if (!field || integerOf(field) !== undefined || settings.deliveryLimit === Infinity) return undefined;
  return {
    code: 'ignored-value',
    facts: { argument, value: valueLiteral(fieldToJson(field)).slice(0, 100), limit: settings.deliveryLimit },
  };
}

function mistakeIn(target: Queue | Exchange): Mistake | undefined {
  const isQueue = target.kind === 'queue';
  for (const argument of namesIn(target.arguments)) {
    const meant = meantBy(argument, isQueue ? ARGUMENTS_BY_TYPE[target.type] : EXCHANGE_ARGUMENTS);
    if (meant !== undefined) return { code: 'misspelt-argument', facts: { argument, meant, name: target.name } };
    if (isQueue ? EXCHANGE_ARGUMENTS.includes(argument) : isOfQueues(argument))
      return { code: 'misplaced-argument', variant: isQueue ? 'queue' : undefined, facts: { argument } };
  }
  return isQueue ? ignoredLimit(target) : undefined;
}

/** The broker accepts and ignores an argument that is nearly one that it knows, or is for another kind of thing. */
export const idleArguments: Detector = ({ findings, profiles }) => {
  const ofBindings = new WeakMap<Binding, Case>();

  function check(target: Queue | Exchange, requester: Requester): void {
    const about = placeOf(target);
    const mistake = mistakeIn(target);
    for (const code of ['misspelt-argument', 'misplaced-argument', 'ignored-value'] as const)
      if (code !== mistake?.code) findings.withdraw(findings.find({ code, ...about }));
    if (mistake) findings.report({ ...mistake, ...about, client: profiles.behind(requester) });
  }

  return {
    queueAdded: check,
    exchangeAdded: check,
    bindingAdded(binding, requester) {
      const { source, destination } = binding;
      if (binding.arguments.size === 0 || destination.kind !== 'queue') return;
      // Some programs pass one table to both the declare and the bind.
      const argument = namesIn(binding.arguments).find((name) => isOfQueues(name) && !destination.arguments.has(name));
      if (argument === undefined) return;
      const about = { ...placeOf(source), ...placeOf(destination), client: profiles.behind(requester) };
      ofBindings.set(
        binding,
        findings.report({ code: 'misplaced-argument', variant: 'binding', ...about, facts: { argument } }),
      );
    },
    bindingRemoved: (binding) => findings.withdraw(ofBindings.get(binding)),
  };
};
