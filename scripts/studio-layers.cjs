const { readdirSync } = require('node:fs');
const { join } = require('node:path');

/** Each of these may import those before it. Every other folder but `app` is a feature, which may import them all. */
const BASE = ['i18n', 'api', 'ui', 'canvas'];

const folders = readdirSync(join(__dirname, '../renderer'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !['public', 'node_modules'].includes(entry.name))
  .map(({ name }) => name);

/** dependency-cruiser and ESLint both check that no folder of the studio imports those that it is `barred` from. */
module.exports = folders
  .filter((folder) => folder !== 'app')
  .map((folder) => {
    const below = BASE.includes(folder) ? BASE.slice(0, BASE.indexOf(folder)) : BASE;
    return { folder, barred: folders.filter((other) => other !== folder && !below.includes(other)) };
  });
