import { test } from 'vitest';
import { holdBacklog } from '../support/backlog.ts';

test('ten million waiting messages keep the process under 250 MiB', () => holdBacklog(10_000_000, 250));
