import { type ImportDeclaration, type Node, parse, type Program, type Statement } from 'acorn';
import { simple } from 'acorn-walk';
import MagicString from 'magic-string';
import { SOURCE_URL } from './stack.ts';

/** The compiled program reaches the runtime through a parameter of this name. */
const HOOKS = '__warren';

export interface Hooks {
  import(name: string): object;
  importLater(name: string): Promise<object>;
  meta: object;
  /** Every round of every loop begins with this. */
  loop(line: number): void;
}

/** Gives the program's top level. The scope holds `require` and the other names that Node gives to a file. */
export type Compiled = (hooks: Hooks, scope: Record<string, unknown>) => () => Promise<void>;

type ParseError = SyntaxError & { loc: { line: number }; pos: number; raisedAt: number };

/** The parser does not say which token surprised it, so this names it as Node does. */
function reasonOf({ message, pos, raisedAt }: ParseError, source: string): string {
  const reason = message.replace(/ \(\d+:\d+\)$/, '');
  if (reason !== 'Unexpected token') return reason;
  if (pos >= source.length) return 'Unexpected end of input';
  const [token] = source.slice(pos, raisedAt).split(/\s/);
  return token ? `${reason} '${token}'` : reason;
}

export class CompileError extends SyntaxError {
  readonly line: number;

  constructor(error: ParseError, source: string) {
    super(reasonOf(error, source));
    this.line = error.loc.line;
  }
}

function parseAs(sourceType: 'script' | 'module', source: string): Program {
  try {
    const lenient = { allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true };
    const allowImportExportEverywhere = sourceType === 'script';
    return parse(source, {
      ecmaVersion: 'latest',
      sourceType,
      locations: true,
      allowImportExportEverywhere,
      ...lenient,
    });
  } catch (error) {
    throw error instanceof SyntaxError ? new CompileError(error as ParseError, source) : error;
  }
}

function importAsConst({ specifiers, source }: ImportDeclaration): string {
  const module = `${HOOKS}.import(${JSON.stringify(source.value)})`;
  const bindings = specifiers.map((specifier) => {
    if (specifier.type === 'ImportNamespaceSpecifier') return `${specifier.local.name} = ${module}`;
    const imported = specifier.type === 'ImportSpecifier' ? specifier.imported : { value: 'default' };
    const name = 'name' in imported ? imported.name : imported.value;
    return `{ ${JSON.stringify(name)}: ${specifier.local.name} } = ${module}`;
  });
  return bindings.length > 0 ? `const ${bindings.join(', ')};` : `;${module};`;
}

/**
 * Turns a CommonJS file or an ES module into the text of a `Compiled` function. Every line keeps its number. A file
 * with `import` or `export` is strict, as in Node, and any file may await at its top level.
 */
export function compile(source: string, scopeNames: readonly string[]): string {
  const script = parseAs('script', source);
  const code = new MagicString(source);
  const found = { moduleSyntax: false };

  function replace({ start, end }: Pick<Node, 'start' | 'end'>, text: string): void {
    code.update(start, end, text + source.slice(start, end).replace(/[^\n]/g, ''));
  }
  function replaceModuleSyntax(range: Pick<Node, 'start' | 'end'>, text: string): void {
    found.moduleSyntax = true;
    replace(range, text);
  }
  function guardLoop({ body, loc }: Node & { body: Statement }): void {
    code.prependRight(body.start, `{${HOOKS}.loop(${loc?.start.line ?? 0});`).appendLeft(body.end, '}');
  }

  simple(script, {
    ImportDeclaration: (node) => replaceModuleSyntax(node, importAsConst(node)),
    ImportExpression: ({ start }) => replace({ start, end: start + 'import'.length }, `${HOOKS}.importLater`),
    MetaProperty: (node) => node.meta.name === 'import' && replace(node, `${HOOKS}.meta`),
    // Nothing imports the program, so an export is only its declaration.
    ExportAllDeclaration: (node) => replaceModuleSyntax(node, ';'),
    ExportNamedDeclaration: ({ start, end, declaration }) =>
      replaceModuleSyntax({ start, end: declaration?.start ?? end }, ';'),
    ExportDefaultDeclaration({ start, end, declaration }) {
      const keywords = /^export\s+default/.exec(source.slice(start, end))?.[0] ?? '';
      const isNamed = 'id' in declaration && !!declaration.id;
      replaceModuleSyntax({ start, end: start + keywords.length }, isNamed ? ';' : `;${HOOKS}.meta.default =`);
      code.appendLeft(end, ';');
    },
    WhileStatement: guardLoop,
    DoWhileStatement: guardLoop,
    ForStatement: guardLoop,
    ForInStatement: guardLoop,
    ForOfStatement: guardLoop,
  });
  if (source.startsWith('#!')) code.update(0, 2, '//');
  // The second parse finds the lines of mistakes that only strict code can make.
  if (found.moduleSyntax) parseAs('module', source);
  const strict = found.moduleSyntax ? "'use strict';" : '';
  const head = `(${HOOKS}, { ${scopeNames.join(', ')} }) => async () => {${strict}`;
  return `${head}${code.toString()}\n}\n//# sourceURL=${SOURCE_URL}`;
}
