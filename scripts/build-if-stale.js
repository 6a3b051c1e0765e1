// Plain JavaScript, since it runs before every start and a loader would be most of its time.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const SOURCES = ['broker', 'main', 'renderer', 'tutorials'];
const SETTINGS = ['package.json', 'package-lock.json', 'vite.config.ts', 'scripts/program-runtime.ts'];
const OUTPUTS = ['dist/node/cli.js', 'dist/studio/index.html'];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const within = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

const builtAt = Math.min(...OUTPUTS.map(changedAt));
const inputs = [...SETTINGS, ...SOURCES.flatMap(within)].filter((path) => !path.endsWith('.test.ts'));

if (inputs.some((path) => changedAt(path) > builtAt)) {
  console.log('Building Warren…');
  execSync('npm run --silent build', { stdio: 'inherit' });
}
