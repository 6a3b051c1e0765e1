import { firehoseSchema } from '../remote.ts';
import * as triage from '../triage.ts';
import { BYTES, json, type RouteTable } from './route.ts';

const role = 'administrator';
const grouping = { query: triage.groupsQuerySchema, answer: json<triage.DeadLetterGroups>() };
const listing = { query: triage.lettersQuerySchema, answer: json<triage.DeadLetter[]>() };
const returning = { body: triage.returnSchema, answer: json<triage.TriageResult>() };
const discarding = { body: triage.choiceSchema, answer: json<triage.TriageResult>() };
/** Each line is a `DeadLetter`, with all of its body. */
const exporting = { body: triage.choiceSchema, answer: BYTES };

export const TRIAGE_ROUTES = {
  'GET /warren/dead-letters/:vhost/:queue': grouping,
  'GET /warren/dead-letters/:vhost/:queue/messages': listing,
  'POST /warren/dead-letters/:vhost/:queue/return': returning,
  'POST /warren/dead-letters/:vhost/:queue/discard': discarding,
  'POST /warren/dead-letters/:vhost/:queue/export': exporting,

  // PUT takes the head of the queue and holds it unacked, and DELETE gives back what is left of that.
  'PUT /warren/remote/dead-letters/:vhost/:queue': { role, body: firehoseSchema },
  'DELETE /warren/remote/dead-letters/:vhost/:queue': { role },
  'GET /warren/remote/dead-letters/:vhost/:queue': { role, ...grouping },
  'GET /warren/remote/dead-letters/:vhost/:queue/messages': { role, ...listing },
  'POST /warren/remote/dead-letters/:vhost/:queue/return': { role, ...returning },
  'POST /warren/remote/dead-letters/:vhost/:queue/discard': { role, ...discarding },
  'POST /warren/remote/dead-letters/:vhost/:queue/export': { role, ...exporting },
} satisfies RouteTable;
