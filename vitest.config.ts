import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

const patience = { testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 15_000, interval: 10 } } };

const nodeTests = ['broker', 'tutorials', 'main', 'tests']
  .flatMap((folder) =>
    readdirSync(join(import.meta.dirname, folder), { recursive: true }).map((file) => join(folder, file)),
  )
  .map((file) => file.replaceAll(sep, '/'))
  .filter((file) => file.endsWith('.test.ts') && !/^tests\/(interop|install|long)\//.test(file));

/** Loading and compiling the broker anew for each file is slow, so only a file that alters or measures its process has its own. */
const needsOwnProcess = (file) =>
  /vi\.(mock|spyOn|stubEnv|useFakeTimers)\(|memoryUsage/.test(readFileSync(join(import.meta.dirname, file), 'utf8'));

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...patience,
          name: 'node',
          include: nodeTests.filter((file) => !needsOwnProcess(file)),
          isolate: false,
        },
      },
      { test: { ...patience, name: 'isolated', include: nodeTests.filter(needsOwnProcess) } },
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
