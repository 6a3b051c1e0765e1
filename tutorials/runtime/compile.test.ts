import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile } from './compile.ts';
import { lineIn } from './stack.ts';

async function run(source: string) {
  const said = [];
  const loops = new Set();
  const module = { default: 'whole', named: 'part', 'odd name': 'odd' };
  const hooks = {
    import: () => module,
    importLater: async () => module,
    meta: { url: 'here' },
    loop: (line) => loops.add(line),
  };
  await (0, eval)(compile(source, ['say', 'require']))(hooks, { say: (value) => said.push(value) })();
  return { said, loops: [...loops] };
}

test.for([
  ["import a, { named as b, 'odd name' as c } from 'x'; say(a + b + c)", 'wholepartodd'],
  ["import a, * as all from 'x'\n;[a].forEach(() => say(all.named))", 'part'],
  ["say(1)\nimport 'x'", 1],
  ["say((await import('x')).named + import.meta.url)", 'parthere'],
  ['export const a = 1; export { a as b }; export function f() { return a }\nsay(f())', 1],
  ['say(f()); export default function f() { return 2 }', 2],
  ['export default (say(3))', 3],
  ['export default async function () {}\n(say)(4)', 4],
  ['const require = 5; say(require) // no line end', 5],
  ['say("import x from \'y\'; while (1);"); return; say(0)', "import x from 'y'; while (1);"],
  ['\uFEFFsay(6)', 6],
])('runs %s', async ([source, value]) => {
  expect((await run(source)).said).toEqual([value]);
});

test('only a module is strict', async () => {
  expect((await run('say((function () { return this; })() === undefined)')).said).toEqual([false]);
  expect((await run("import 'x'; say((function () { return this; })() === undefined)")).said).toEqual([true]);
  await expect(run("import 'x';\n\nwith ({}) {}")).rejects.toMatchObject({ name: 'SyntaxError', line: 3 });
});

test.for([
  ["say(1);\nsay('a';", "Unexpected token ';'"],
  ['say(1);\nsay(one two);', "Unexpected token 'two'"],
  ['say(() => {\nsay(1);', 'Unexpected end of input'],
  ["say(1);\nsay('a);", 'Unterminated string constant'],
])('the syntax error in %j is named', async ([source, message]) => {
  await expect(run(source)).rejects.toMatchObject({ message, line: 2 });
});

test('every kind of loop reports its line, and still does the same', async () => {
  const source = `let n = 0;
    outer: for (const a of [1, 2]) for (const b in [1, 2]) { n++; continue outer }
    do n++; while (n < 4)
    while (n < 6) if (n) n++; else break
    for (; n++ < 7; );
    for await (const a of [1]) import('x')
    say(n)`;
  expect(await run(source)).toEqual({ said: [8], loops: [2, 3, 4, 5, 6] });
});

test('a line keeps its number, whatever stands before it', async () => {
  const pieces = [
    "import {\n} from\n'x';",
    'export {\n};',
    'for (const a of [1])\n  a\n',
    "import(\n'x');",
    '/*\n*/',
    '',
  ];
  const lines = fc.array(fc.constantFrom(...pieces));
  await fc.assert(
    fc.asyncProperty(lines, fc.constantFrom('\n', '\r\n'), async (before, lineEnd) => {
      const source = ['#!/usr/bin/env node', ...before, 'throw new Error()'].join('\n');
      expect(await run(source.replaceAll('\n', lineEnd)).catch(lineIn)).toBe(source.split('\n').length);
    }),
    { seed: 1 },
  );
});
