import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { programRuntime } from './scripts/program-runtime.ts';

export default defineConfig({
  root: 'renderer',
  plugins: [svelte(), programRuntime()],
  builder: {},
  build: { reportCompressedSize: false, rolldownOptions: { checks: { bundlerTimings: false } } },
  environments: {
    // The content security policy allows no font in a data: URL.
    client: {
      build: {
        assetsInlineLimit: 0,
        outDir: '../dist/studio',
        emptyOutDir: true,
        chunkSizeWarningLimit: 1000,
        license: true,
        // Chromium then compiles each file as it loads, off the page's thread, and not during the first click.
        rolldownOptions: { output: { postBanner: '//# allFunctionsCalledOnLoad' } },
      },
    },
    ssr: {
      resolve: { noExternal: true, external: ['electron'] },
      build: {
        outDir: '../dist/node',
        emptyOutDir: true,
        copyPublicDir: false,
        target: 'node20',
        sourcemap: true,
        license: true,
        rolldownOptions: {
          input: {
            cli: 'main/cli/index.ts',
            worker: 'main/host/worker.ts',
            desktop: 'main/desktop/index.ts',
            library: 'main/library/index.ts',
            actors: 'tutorials/actors/worker.ts',
          },
          output: {
            // V8 folds a `const` into the code that uses it, but loads a `var` every time.
            topLevelVar: false,
            // V8 keeps the source, at two bytes a character if a single one is not Latin.
            charset: 'ascii',
            comments: { jsdoc: false },
          },
          // Importing one name from a contract must not load every schema, which would delay the AMQP port.
          treeshake: { moduleSideEffects: (id) => !id.includes('/contract/') },
        },
      },
    },
  },
});
