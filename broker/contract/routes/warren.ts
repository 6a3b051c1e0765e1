import { z } from 'zod';
import { type DecodedBody, decodeSchema, type ProtoFile, protoSchema } from '../bodies/decoded.ts';
import type { FindingText } from '../coach/finding-text.ts';
import type { Finding, Readiness, RestartPreview } from '../coach/findings.ts';
import type { FeedMessage } from '../events.ts';
import { explainSchema, type Explanation } from '../explanation.ts';
import { cancelSchema, cutSchema, type Faults, faultsSchema, restartSchema, type VhostFaults } from '../faults.ts';
import type { Flow } from '../flows/flows.ts';
import * as host from '../host.ts';
import type { PluginStatus } from '../plugins.ts';
import type { ImportReport } from '../management/import.ts';
import { publishRequestSchema } from '../management/requests.ts';
import type { Allowed } from '../management/resources.ts';
import { type TakeawayConcern, takeawaySchema } from '../management/takeaway.ts';
import * as messages from '../messages.ts';
import * as remote from '../remote.ts';
import { mapQuerySchema, type ServiceMap } from '../flows/service-map.ts';
import type { Snapshot, Watch } from '../topology.ts';
import type { WireConnection, WireLog } from '../wire.ts';
import { BYTES, json, type RouteTable } from './route.ts';

const role = 'administrator';
const text = z.string().optional();
const offByDefault = text.transform((value) => value === 'true');
const onByDefault = text.transform((value) => value !== 'false');
const importing = {
  role,
  query: z.object({ preview: offByDefault }),
  body: 'file',
  answer: json<ImportReport>(),
} as const;

/** The routes that Warren adds to RabbitMQ's. A path names the default exchange `amq.default`. */
export const WARREN_ROUTES = {
  // This is the one route that needs no login.
  'POST /warren/session': { body: host.sessionRequestSchema, answer: json<host.Session>() },
  'DELETE /warren/session': {},
  'POST /warren/launch': { role, answer: json<{ url: string }>() },
  'POST /warren/authenticate/:user': { role, body: z.object({ password: z.string() }) },
  'GET /warren/status': { answer: json<host.HostStatus>() },
  'GET /warren/reach': { query: z.object({ vhost: text }), answer: json<host.Reach>() },
  'GET /warren/snippets': {
    query: z.object({ vhost: text, tls: offByDefault, plugin: text }),
    answer: json<host.Snippet[]>(),
  },
  'GET /warren/ca.pem': { answer: BYTES },
  'GET /warren/preferences': { answer: json<host.Preferences>() },
  'PATCH /warren/preferences': { body: host.preferencesSchema.partial(), answer: json<host.Preferences>() },
  'GET /warren/log': { role, answer: json<host.LogEntry[]>() },
  'GET /warren/settings': { role, answer: json<host.HostSettings>() },
  'PUT /warren/settings/ports': { role, body: host.portsSchema.partial(), answer: json<host.PortsChange>() },
  'GET /warren/plugins': { answer: json<PluginStatus[]>() },
  'PUT /warren/plugins': { role, body: host.pluginsChangeSchema, answer: json<PluginStatus[]>() },
  'PUT /warren/settings/access': { role, body: host.accessRequestSchema, answer: json<host.HostSettings>() },

  // With `?role=watcher`, the reader of a feed does not count as an open studio.
  'WS /warren/feed/:vhost': { answer: json<FeedMessage>() },
  // Its binary messages carry one AMQP connection, which enters this vhost whatever it asks for.
  'WS /warren/amqp/:vhost': {},
  'GET /warren/snapshot/:vhost': { answer: json<Snapshot>() },
  'POST /warren/explain/:vhost/:exchange': { body: explainSchema, answer: json<Explanation>() },
  'PUT /warren/pause/:vhost': {},
  'DELETE /warren/pause/:vhost': {},
  'POST /warren/step/:vhost': { answer: json<{ delivered: boolean }>() },
  'POST /warren/watches/:vhost': { body: messages.watchSchema, answer: json<Watch>() },
  'DELETE /warren/watches/:vhost/:id': {},
  'GET /warren/allowed/:vhost/:user': { answer: json<Allowed[]>() },
  'GET /warren/wire/:vhost': { answer: json<WireConnection[]>() },
  'GET /warren/wire/:vhost/:client': { answer: json<WireLog>() },

  'GET /warren/messages/:vhost': { query: messages.messageQuerySchema, answer: json<messages.MessagePage>() },
  // Each line is a `MessageStory`.
  'GET /warren/messages/:vhost/export': { query: messages.messageQuerySchema, answer: BYTES },
  'GET /warren/messages/:vhost/:id': { answer: json<messages.MessageDetail>() },
  'POST /warren/messages/:vhost/:id/republish': {
    body: messages.republishSchema,
    answer: json<{ id: number | null; routed: boolean }>(),
  },
  'POST /warren/decode': { body: decodeSchema, answer: json<DecodedBody>() },
  'GET /warren/protos': { role, answer: json<ProtoFile[]>() },
  'PUT /warren/protos/:name': { role, body: protoSchema, answer: json<ProtoFile>() },
  'DELETE /warren/protos/:name': { role },
  'GET /warren/flows/:vhost/:id': { answer: json<Flow>() },
  // With `format=mermaid` the answer is text.
  'GET /warren/map/:vhost': { query: mapQuerySchema, answer: json<ServiceMap>() },
  'DELETE /warren/map/:vhost': {},
  // Each line is a `TraceLine`, until the reader leaves.
  'GET /warren/trace/:vhost': { query: messages.traceQuerySchema, answer: BYTES },
  'GET /warren/queues/:vhost/:queue/messages': {
    query: messages.browseQuerySchema,
    answer: json<messages.BrowsePage>(),
  },
  // These two are RabbitMQ's, with a `denial` in a refusal and with messages as the studio shows them.
  'POST /warren/exchanges/:vhost/:exchange/publish': {
    body: publishRequestSchema,
    answer: json<{ routed: boolean }>(),
  },
  'POST /warren/queues/:vhost/:queue/get': { body: messages.getSchema, answer: json<messages.GotMessage[]>() },
  'POST /warren/queues/:vhost/:queue/move': { body: messages.moveSchema, answer: json<messages.MoveResult>() },
  'GET /warren/delayed/:vhost/:exchange': { query: messages.browseQuerySchema, answer: json<messages.BrowsePage>() },

  'GET /warren/findings': {
    query: z.object({ vhost: text }),
    answer: json<(Finding & { text: FindingText<string> })[]>(),
  },
  'DELETE /warren/findings/:id': {},
  'PUT /warren/findings/:id/mute': {},
  'DELETE /warren/findings/:id/mute': {},
  'POST /warren/findings/:id/fix': { query: z.object({ shown: text }) },
  'GET /warren/readiness/:vhost': { answer: json<Readiness>() },

  'GET /warren/faults': { answer: json<VhostFaults[]>() },
  'GET /warren/faults/:vhost': { answer: json<Faults>() },
  'PATCH /warren/faults/:vhost': { body: faultsSchema.partial(), answer: json<Faults>() },
  'DELETE /warren/faults/:vhost': {},
  'POST /warren/faults/:vhost/cut': { body: cutSchema },
  'POST /warren/faults/:vhost/cancel': { body: cancelSchema },
  'GET /warren/faults/:vhost/restart': { answer: json<RestartPreview>() },
  'POST /warren/faults/:vhost/restart': { body: restartSchema },

  'POST /warren/definitions': importing,
  'POST /warren/definitions/:vhost': importing,
  'GET /warren/takeaway/:vhost': { role, answer: json<TakeawayConcern[]>() },
  // The answer is a zip of the definitions and a three-node Compose project.
  'POST /warren/takeaway/:vhost': { role, body: takeawaySchema, answer: BYTES },

  'GET /warren/remote': { role, query: z.object({ refresh: onByDefault }), answer: json<remote.RemoteStatus>() },
  'PUT /warren/remote': { role, body: remote.attachSchema, answer: json<remote.RemoteAttachment>() },
  'PATCH /warren/remote': { role, body: remote.allowSchema },
  'DELETE /warren/remote': { role },
  'WS /warren/remote/feed/:vhost': { role, answer: json<FeedMessage>() },
  'GET /warren/remote/vhosts/:vhost': { role, answer: json<remote.RemoteFigures>() },
  'GET /warren/remote/definitions/:vhost': { role, answer: json<object>() },
  'POST /warren/remote/copy/:vhost': { role, body: remote.copySchema, answer: json<remote.CopyOmission[]>() },
  'POST /warren/remote/explain/:vhost/:exchange': { role, body: explainSchema, answer: json<Explanation>() },
  'GET /warren/remote/messages/:vhost': {
    role,
    query: messages.messageQuerySchema,
    answer: json<messages.MessagePage>(),
  },
  'GET /warren/remote/messages/:vhost/:id': { role, answer: json<messages.MessageDetail>() },
  'GET /warren/remote/flows/:vhost/:id': { role, answer: json<Flow>() },
  'GET /warren/remote/map/:vhost': { role, query: mapQuerySchema, answer: json<ServiceMap>() },
  'PUT /warren/remote/firehose/:vhost': { role, body: remote.firehoseSchema },
  'DELETE /warren/remote/firehose/:vhost': { role },
  // POST turns off tracing that was left on, and DELETE only forgets about it.
  'POST /warren/remote/leftovers/:id': { role, body: remote.remoteLoginSchema },
  'DELETE /warren/remote/leftovers/:id': { role },
} satisfies RouteTable;
