import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import studioLayers from './scripts/studio-layers.cjs';

/** dependency-cruiser misses `import type` inside components, so the studio's import rules are checked here too. */
function barImports(files, folders) {
  const regex = `^(\\.\\./)+(${['broker', 'tutorials', 'main', ...folders].join('|')})/`;
  const restricted = { paths: ['#broker', '#tutorials'], patterns: [{ regex }] };
  return { files: [files], rules: { 'no-restricted-imports': ['error', restricted] } };
}

export default defineConfig(
  { ignores: ['dist', 'release', 'coverage', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  svelte.configs.recommended,
  {
    languageOptions: {
      globals: globals.node,
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname, extraFileExtensions: ['.svelte'] },
    },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { ...barImports('renderer/**', []), languageOptions: { globals: globals.browser } },
  studioLayers.map(({ folder, barred }) => barImports(`renderer/${folder}/**`, barred)),
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    // Typed rules rebuild the whole program for each component, which takes minutes and gigabytes.
    // svelte-check has their types.
    files: ['**/*.svelte'],
    extends: [ts.configs.disableTypeChecked],
  },
  {
    // Tests and configuration are linted, but are outside the type check.
    files: ['**/*.{js,mjs,cjs}', '*.config.ts', '**/*.test.ts', 'tests/**'],
    extends: [ts.configs.disableTypeChecked],
    languageOptions: { globals: globals.browser },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
);
