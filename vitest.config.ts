import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

const patience = { testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 15_000, interval: 10 } } };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...patience,
          name: 'node',
          include: ['{broker,tutorials,main,tests}/**/*.test.ts'],
          exclude: ['tests/{interop,install,long}/**'],
        },
      },
      {
        plugins: [svelte({ configFile: 'renderer/svelte.config.js' })],
        resolve: { conditions: ['browser'] },
        test: { name: 'studio', environment: 'happy-dom', include: ['renderer/**/*.test.ts'] },
      },
      {
        test: {
          ...patience,
          name: 'interop',
          include: ['tests/interop/**/*.test.ts'],
          provide: { rabbitmqs: ['RabbitMQ 4'] },
        },
      },
      { test: { ...patience, name: 'install', include: ['tests/install/**/*.test.ts'], testTimeout: 600_000 } },
      {
        test: {
          ...patience,
          name: 'long',
          // These three run again here, beside RabbitMQ 3.10.
          include: ['tests/long/**/*.test.ts', 'tests/interop/{remote,takeaway,exact-values}.test.ts'],
          provide: { rabbitmqs: ['RabbitMQ'] },
          testTimeout: 1_800_000,
        },
      },
    ],
  },
});
