import type { MessageContent } from '../messages.ts';
import { bodySearchSchema, describeSchema, recordQuerySchema } from '../recording/format.ts';
import type { BodyVerdict } from '../recording/recording.ts';
import { BYTES, json, type RouteTable } from './route.ts';

const role = 'administrator';

export const RECORDING_ROUTES = {
  // The answer is a recording as it is made. Its `Location` is the route that ends it.
  'GET /warren/record/:vhost': { query: recordQuerySchema, answer: BYTES },
  'DELETE /warren/record/:vhost/:id': {},
  'GET /warren/remote/record/:vhost': { role, query: recordQuerySchema, answer: BYTES },
  'DELETE /warren/remote/record/:vhost/:id': { role },
  'POST /warren/describe': { body: describeSchema, answer: json<MessageContent[]>() },
  'POST /warren/describe/search': { body: bodySearchSchema, answer: json<BodyVerdict[]>() },
} satisfies RouteTable;
