import { z } from 'zod';
import type { ApiConnection, Peer } from '../management/resources.ts';
import { json, type RouteTable } from './route.ts';

interface StreamClientPart {
  queue: { name: string; vhost: string };
  connection_details: Peer & { user: string; node: string; client_name: string };
}

export interface ApiStreamPublisher extends StreamClientPart {
  publisher_id: number;
  reference: string;
  published: number;
  confirmed: number;
  errored: number;
}

export interface ApiStreamConsumer extends StreamClientPart {
  subscription_id: number;
  /** It may be given so many more chunks. */
  credits: number;
  consumed: number;
  offset: number;
  offset_lag: number;
  active: boolean;
  activity_status: 'up' | 'single_active' | 'waiting';
  properties: Record<string, string>;
  /** Only a single active consumer has one, which is -1 unless it reads a super stream. */
  partition_index?: number;
}

/** The keys are the names that clients gave. A value past 2^53 is given as text. */
export interface ApiStreamTracking {
  offsets?: Record<string, number | string>;
  writers?: Record<string, number | string>;
}

const superStreamSchema = z.object({
  partitions: z
    .union([z.int(), z.string().regex(/^\d+$/).transform(Number)])
    .pipe(z.int().min(1))
    .optional(),
  'binding-keys': z.string().optional(),
  arguments: z.record(z.string(), z.union([z.string(), z.number()])).default({}),
});

/** These are the routes of RabbitMQ's stream management plugin, and three that `warren ctl` and the studio need besides. */
export const STREAM_ROUTES = {
  'GET /stream/connections': { answer: json<ApiConnection[]>() },
  'GET /stream/connections/:vhost': { answer: json<ApiConnection[]>() },
  'GET /stream/connections/:vhost/:connection': { answer: json<ApiConnection>() },
  'DELETE /stream/connections/:vhost/:connection': {},
  'GET /stream/connections/:vhost/:connection/publishers': { answer: json<ApiStreamPublisher[]>() },
  'GET /stream/connections/:vhost/:connection/consumers': { answer: json<ApiStreamConsumer[]>() },
  'GET /stream/publishers': { answer: json<ApiStreamPublisher[]>() },
  'GET /stream/publishers/:vhost': { answer: json<ApiStreamPublisher[]>() },
  'GET /stream/publishers/:vhost/:queue': { answer: json<ApiStreamPublisher[]>() },
  'GET /stream/consumers': { answer: json<ApiStreamConsumer[]>() },
  'GET /stream/consumers/:vhost': { answer: json<ApiStreamConsumer[]>() },
  'GET /stream/consumers/:vhost/:queue': { answer: json<ApiStreamConsumer[]>() },
  'PUT /stream/super-streams/:vhost/:name': { body: superStreamSchema },
  'DELETE /stream/super-streams/:vhost/:name': {},
  'GET /stream/:vhost/:queue/tracking': {
    query: z.object({ type: z.string().optional() }),
    answer: json<ApiStreamTracking>(),
  },
  'POST /stream/:vhost/:queue/tracking/reset': { body: z.object({ reference: z.string() }) },
} as const satisfies RouteTable;
