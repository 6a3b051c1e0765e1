import * as triage from '../triage.ts';
import { BYTES, json, type RouteTable } from './route.ts';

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
} satisfies RouteTable;
