import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'renderer',
  plugins: [svelte()],
  builder: {},
  environments: {
    client: { build: { outDir: '../dist/studio', emptyOutDir: true, chunkSizeWarningLimit: 1000 } },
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
          // Importing one name from a contract must not load every schema, which would delay the AMQP port.
          treeshake: { moduleSideEffects: (id) => !id.includes('/contract/') },
        },
      },
    },
  },
});
