// Checks the rules of .dependency-cruiser.cjs, and two that it cannot express: the size of cycles and of folders.
import { readdirSync } from 'node:fs';
import { cruise, format } from 'dependency-cruiser';
import extractOptions from 'dependency-cruiser/config-utl/extract-depcruise-options';

const SOURCES = ['broker', 'tutorials', 'renderer', 'main'];
const MOST_FILES_IN_CYCLE = 7;
const MOST_FILES_IN_FOLDER = 25;

/** Core and the protocols are divided once more than the other folders are. */
const roomOf = (path) => /^(broker\/(core|protocols)|[^/]+)\/([^/]+\/)?/.exec(path)[0];

/** Lists the groups of files that all reach one another, through imports of types too. */
function cyclesOf(modules) {
  const onward = new Map(
    modules.map(({ source, dependencies }) => [source, dependencies.filter(({ circular }) => circular)]),
  );
  const cycles = [];
  for (const [first, imports] of onward) {
    if (imports.length === 0 || cycles.some((cycle) => cycle.has(first))) continue;
    const cycle = new Set([first]);
    for (const file of cycle) for (const { resolved } of onward.get(file)) cycle.add(resolved);
    cycles.push(cycle);
  }
  return cycles.map((cycle) => [...cycle].sort());
}

function* cycleProblems(modules) {
  for (const files of cyclesOf(modules)) {
    const list = files.join('\n  ');
    if (files.length > MOST_FILES_IN_CYCLE) yield `More than ${MOST_FILES_IN_CYCLE} files form a cycle:\n  ${list}`;
    else if (new Set(files.map(roomOf)).size > 1) yield `A cycle leaves its room:\n  ${list}`;
  }
}

function* folderProblems(folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== 'node_modules');
  const count = entries.filter((entry) => entry.isFile() && !entry.name.includes('.test.')).length;
  if (count > MOST_FILES_IN_FOLDER) yield `${folder} holds ${count} files, and the limit is ${MOST_FILES_IN_FOLDER}.`;
  for (const entry of entries) if (entry.isDirectory()) yield* folderProblems(`${folder}/${entry.name}`);
}

const options = await extractOptions('./.dependency-cruiser.cjs');
const { output: graph } = await cruise(SOURCES, options, options.enhancedResolveOptions);
const report = await format(graph, { outputType: 'err' });
const problems = [...cycleProblems(graph.modules), ...SOURCES.flatMap((folder) => [...folderProblems(folder)])];
console.log([report.output.trim(), ...problems].join('\n'));
if (report.exitCode > 0 || problems.length > 0) process.exitCode = 1;
