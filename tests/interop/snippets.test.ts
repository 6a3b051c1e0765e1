// The Connect page's programs, installed and run with its commands. tests/long runs them plain too, and on RabbitMQ.
import { expect, test } from 'vitest';
import { scratchWarren } from '../support/scratch.ts';
import { runSnippet, SNIPPETS } from '../support/snippets.ts';

test.for(Object.keys(SNIPPETS))('the %s snippet sends and receives over TLS', { timeout: 300_000 }, async (client) => {
  const warren = await scratchWarren();
  await runSnippet(warren, client, true);
  const findings = await warren.api('GET', '/api/warren/findings');
  expect(findings.filter(({ kind }) => kind !== 'note')).toEqual([]);
});
