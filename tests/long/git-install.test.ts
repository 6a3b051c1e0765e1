import { pathToFileURL } from 'node:url';
import { test } from 'vitest';
import { emptyProject, expectAppToRun, freshCopy, INSTALL, run } from '../install/projects.ts';

test('from a git URL, the app runs', async () => {
  const source = freshCopy();
  run('git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm copy', source);
  const project = emptyProject();
  run(`${INSTALL} git+${pathToFileURL(source).href}`, project);
  await expectAppToRun(project);
});
