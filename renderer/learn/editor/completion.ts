import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { t } from '../../i18n/index.ts';
import { type CallName, CALLS, MEMBERS, OPTIONS } from './amqplib-calls.ts';

type Receiver = keyof typeof CALLS | keyof typeof MEMBERS;

const NAME = /^[\w$]*$/;

/** For each kind of thing: what makes one, the call that passes one to its callback, and what people call one. */
const CLUES: [receiver: Receiver, madeBy: string, passedBy: string | undefined, calledLike: RegExp][] = [
  ['amqp', String.raw`(?:require\(|from\s)\s*['"]amqplib`, undefined, /^amqp(lib)?$/i],
  ['channel', String.raw`\.create(?:Confirm)?Channel\(`, String.raw`create(?:Confirm)?Channel\(`, /^ch\d*$|chan/i],
  ['connection', String.raw`\bconnect\(`, String.raw`connect\([^()\n]*,`, /conn/i],
  ['message', String.raw`\.get\(`, String.raw`consume\([^()\n]*,`, /^(msg|message|delivery)$/i],
];

/** Guesses what a variable holds from where the program gets it, or else from its name. */
function receiverOf(name: string, source: string): Receiver | undefined {
  if (name === 'fields' || name === 'properties') return name;
  const word = `(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`;
  const asLastParameter = String.raw`\s*(?:async\s*)?(?:function\s*)?\(?(?:\w+,\s*)?${word}\s*(?:\)|=>)`;
  const byOrigin = CLUES.find(
    ([, madeBy, passedBy]) =>
      new RegExp(`${word}\\s*=?[\\w\\s.]{0,60}?${madeBy}`).exec(source)?.[0].match(/=|\sfrom\s/) ??
      (passedBy && new RegExp(passedBy + asLastParameter).test(source)),
  );
  return (byOrigin ?? CLUES.find(([, , , calledLike]) => calledLike.test(name)))?.[0];
}

function callCompletion([label, parameters]: [string, string]): Completion {
  const required = parameters.split(', ').filter((name) => name !== '' && !name.endsWith('?'));
  const template = `${label}(${required.map((name) => `\${${name}}`).join(', ')})\${}`;
  const info = t(`editor.calls.${label as CallName}`);
  return snippetCompletion(template, { label, type: 'method', detail: `(${parameters})`, info });
}

const asProperties = (names: readonly string[]): Completion[] => names.map((label) => ({ label, type: 'property' }));

function membersOf(receiver: Receiver): Completion[] {
  if (receiver === 'message' || receiver === 'fields' || receiver === 'properties')
    return asProperties(MEMBERS[receiver]);
  return Object.entries<string>(CALLS[receiver]).map(callCompletion);
}

/** Offers the options of the call whose object argument the cursor is in, at the place of a name. */
function completeOption(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const typed = context.matchBefore(/[\w$]*/);
  if (!typed || (typed.text === '' && !explicit)) return null;
  const node = syntaxTree(state).resolveInner(pos, -1);
  const object = node.name === 'PropertyDefinition' ? node.parent?.parent : node;
  const callee = object?.name === 'ObjectExpression' && object.parent?.name === 'ArgList' && object.parent.prevSibling;
  const names = callee && OPTIONS[state.sliceDoc(callee.lastChild?.from ?? callee.from, callee.to)];
  return Array.isArray(names) ? { from: typed.from, options: asProperties(names), validFor: NAME } : null;
}

/** Completes amqplib's calls, their options, and the parts of a message. */
export function completeAmqplib(context: CompletionContext): CompletionResult | null {
  if (/String|Comment|RegExp/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
  const [holder, name = ''] = context.matchBefore(/[\w$]+\??\.[\w$]*/)?.text.split(/\??\./) ?? [];
  if (holder === undefined) return completeOption(context);
  const receiver = receiverOf(holder, context.state.doc.toString());
  return receiver ? { from: context.pos - name.length, options: membersOf(receiver), validFor: NAME } : null;
}
