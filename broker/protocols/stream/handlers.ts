import { LONG_WORK, type Requester, type Vhost } from '../../core/index.ts';
import * as core from '../../core/session/streams/index.ts';
import { Refusal } from '../../fields/index.ts';
import {
  AT_OFFSET,
  CODE,
  type CommandName,
  COMMANDS,
  type Position,
  type Request,
  type Response,
} from './codec/index.ts';
import type { Connection } from './connection.ts';
import { authenticate, exchangeProperties, offerMechanisms, open, tune } from './handshake.ts';

/** A stream that is not there has this in place of its leader. */
const NO_LEADER = 0xffff;

/** These are the commands that RabbitMQ lists for a client to choose from. Only a publish has a second version. */
const LISTED: CommandName[] = [
  ...(['DeclarePublisher', 'Publish', 'QueryPublisherSequence', 'DeletePublisher', 'Subscribe', 'Credit'] as const),
  ...(['StoreOffset', 'QueryOffset', 'Unsubscribe', 'Create', 'Delete', 'Metadata', 'Close', 'Heartbeat'] as const),
  ...(['Route', 'Partitions', 'StreamStats', 'CreateSuperStream', 'DeleteSuperStream', 'ResolveOffsetSpec'] as const),
];

/** `answer` sends the request's response, which unless told otherwise has the code for success. */
export type Handler<Name extends CommandName> = (
  connection: Connection,
  request: Request<Name>,
  answer: (fields?: Partial<Response<Name>>) => void,
) => void;

/** Makes a change of topology, which is on disk before it is answered. */
function change(
  { streams: { session } }: Connection,
  answer: () => void,
  work: (vhost: Vhost, requester: Requester) => void,
): void {
  session.client.stream.input.spend(LONG_WORK);
  work(session.vhost, session.publisher.requester);
  session.answerChange(true, answer);
}

function needed(position: Position): core.StreamPosition {
  if (position) return position;
  throw new Refusal('FRAME_ERROR', 'the offset type 0 is only for the answer to a consumer update');
}

const describeStreams: Handler<'Metadata'> = (connection, { streams: names }, answer) => {
  const { host, port } = connection.options.advertised(connection.client.endpoints);
  const streams = new Map<string, [number, number, number[]]>();
  let hasReported = false;
  for (const name of names) {
    try {
      connection.streams.find(name, 'either');
      streams.set(name, [CODE.ok, 0, []]);
    } catch (error) {
      streams.set(name, [connection.report(error, 'Metadata', hasReported), NO_LEADER, []]);
      hasReported = true;
    }
  }
  const hasLeader = [...streams.values()].some(([code]) => code === CODE.ok);
  answer({ brokers: hasLeader ? [[0, host, port]] : [], streams });
};

/** What a client may send, but for publishes and the answers to the broker's own requests. */
export const HANDLERS: { [Name in CommandName]?: Handler<Name> } = {
  PeerProperties: exchangeProperties,
  SaslHandshake: offerMechanisms,
  SaslAuthenticate: authenticate,
  Tune: tune,
  Open: open,
  Metadata: describeStreams,
  Heartbeat: () => undefined,

  Close({ client, stream }, _request, answer) {
    answer();
    stream.end();
    client.release('clean');
  },

  ExchangeCommandVersions(connection, { commands }, answer) {
    if (commands.some(([key, , highest]) => key === COMMANDS.Deliver[0] && highest >= 2))
      connection.sink.deliverVersion = 2;
    answer({ commands: LISTED.map((name) => [COMMANDS[name][0], 1, name === 'Publish' ? 2 : 1]) });
  },

  DeclarePublisher({ streams }, { publisherId, stream, reference }, answer) {
    streams.declarePublisher(publisherId, stream, reference);
    answer();
  },

  DeletePublisher: ({ streams }, { publisherId }, answer) => streams.deletePublisher(publisherId, answer),

  QueryPublisherSequence: ({ streams }, { stream, reference }, answer) =>
    streams.querySequence(stream, reference, (sequence) => answer({ sequence })),

  Subscribe: ({ streams }, { subscriptionId: id, stream, offset, credit, properties }, answer) =>
    streams.subscribe({ id, stream, from: needed(offset), credit, properties }, answer),

  Unsubscribe({ streams }, { subscriptionId }, answer) {
    streams.unsubscribe(subscriptionId);
    answer();
  },

  /** Credit for a subscription that has just ended or stepped down is no mistake, so it is answered and not reported. */
  Credit(connection, { subscriptionId, credit }) {
    const subscription = connection.streams.subscriptions.get(subscriptionId);
    subscription?.addCredit(credit);
    if (subscription?.consumer.active) return;
    connection.respond('Credit', {
      code: subscription ? CODE.preconditionFailed : CODE.subscriptionIdDoesNotExist,
      subscriptionId,
    });
  },

  StoreOffset: ({ streams }, { stream, reference, offset }) => streams.storeOffset(stream, reference, offset),

  QueryOffset: ({ streams }, { stream, reference }, answer) =>
    streams.queryOffset(stream, reference, (offset) =>
      answer(offset === undefined ? { code: CODE.noOffset } : { offset }),
    ),

  ResolveOffsetSpec({ streams }, { stream: name, offset }, answer) {
    const stream = streams.find(name, 'read');
    answer({ offsetType: AT_OFFSET, offset: BigInt(stream.offsetAt(core.startAt(stream, needed(offset)))) });
  },

  StreamStats({ streams }, { stream: name }, answer) {
    const { ready, nextOffset, lastChunkOffset } = streams.find(name, 'read');
    const stats = {
      committed_chunk_id: lastChunkOffset,
      committed_offset: nextOffset - 1,
      first_chunk_id: ready > 0 ? nextOffset - ready : -1,
      last_chunk_id: lastChunkOffset,
    };
    answer({ stats: new Map(Object.entries(stats)) });
  },

  Create: (connection, { stream, arguments: args }, answer) =>
    change(connection, answer, (vhost, requester) => core.createStream(vhost, requester, stream, args)),

  Delete: (connection, { stream }, answer) =>
    change(connection, answer, (vhost, requester) => core.deleteStream(vhost, requester, stream)),

  CreateSuperStream: (connection, request, answer) =>
    change(connection, answer, (vhost, requester) =>
      core.createSuperStream(vhost, requester, request, connection.options.maxPartitions),
    ),

  DeleteSuperStream: (connection, { name }, answer) =>
    change(connection, answer, (vhost, requester) => core.deleteSuperStream(vhost, requester, name)),

  Route: ({ streams: { session } }, { superStream, routingKey }, answer) =>
    answer({ streams: core.routeToPartitions(session.vhost, session.publisher.requester, superStream, routingKey) }),

  Partitions: ({ streams: { session } }, { superStream }, answer) =>
    answer({ streams: core.partitionsOf(session.vhost, session.publisher.requester, superStream) }),
};
