import { RABBITMQ_ROUTES } from './rabbitmq.ts';
import { RECORDING_ROUTES } from './recording.ts';
import { STREAM_ROUTES } from './streams.ts';
import { TRIAGE_ROUTES } from './triage.ts';
import { WARREN_ROUTES } from './warren.ts';

/** The broker's and the host's HTTP routes. The server checks requests against it, and the studio's client is typed by it. */
export const ROUTES = { ...RABBITMQ_ROUTES, ...STREAM_ROUTES, ...WARREN_ROUTES, ...TRIAGE_ROUTES, ...RECORDING_ROUTES };
