/** An answer has its request's key with this bit set. */
export const RESPONSE = 0x8000;
/** A frame's size does not count the four bytes that hold it. The key and the version follow them. */
export const SIZE_BYTES = 4;
export const PREFIX_BYTES = 8;

export const CODE = {
  ok: 1,
  streamDoesNotExist: 2,
  subscriptionIdAlreadyExists: 3,
  subscriptionIdDoesNotExist: 4,
  streamAlreadyExists: 5,
  streamNotAvailable: 6,
  saslMechanismNotSupported: 7,
  authenticationFailure: 8,
  loopbackOnly: 11,
  virtualHostAccessFailure: 12,
  unknownFrame: 13,
  frameTooLarge: 14,
  internalError: 15,
  accessRefused: 16,
  preconditionFailed: 17,
  publisherDoesNotExist: 18,
  noOffset: 19,
  cannotChangeMechanism: 20,
  cannotChangeUsername: 21,
} as const;

const ASKS = { correlationId: 'u32' } as const;
const ANSWERS = { correlationId: 'u32', code: 'code' } as const;

/**
 * Every command's key, the fields of its request and those of its response, in wire order. Publishes, their confirms
 * and deliveries go on with entries, which have readers and writers of their own.
 */
export const COMMANDS = {
  DeclarePublisher: [1, { ...ASKS, publisherId: 'u8', reference: 'text', stream: 'text' }, ANSWERS],
  Publish: [2, { publisherId: 'u8', count: 'u32' }, {}],
  PublishConfirm: [3, { publisherId: 'u8', count: 'u32' }, {}],
  PublishError: [4, { publisherId: 'u8', count: 'u32' }, {}],
  QueryPublisherSequence: [5, { ...ASKS, reference: 'text', stream: 'text' }, { ...ANSWERS, sequence: 'u64' }],
  DeletePublisher: [6, { ...ASKS, publisherId: 'u8' }, ANSWERS],
  Subscribe: [
    7,
    { ...ASKS, subscriptionId: 'u8', stream: 'text', offset: 'position', credit: 'u16', properties: 'map' },
    ANSWERS,
  ],
  Deliver: [8, { subscriptionId: 'u8' }, {}],
  Credit: [9, { subscriptionId: 'u8', credit: 'u16' }, { code: 'code', subscriptionId: 'u8' }],
  StoreOffset: [10, { reference: 'text', stream: 'text', offset: 'u64' }, {}],
  QueryOffset: [11, { ...ASKS, reference: 'text', stream: 'text' }, { ...ANSWERS, offset: 'u64' }],
  Unsubscribe: [12, { ...ASKS, subscriptionId: 'u8' }, ANSWERS],
  Create: [13, { ...ASKS, stream: 'text', arguments: 'map' }, ANSWERS],
  Delete: [14, { ...ASKS, stream: 'text' }, ANSWERS],
  Metadata: [15, { ...ASKS, streams: 'texts' }, { ...ASKS, brokers: 'brokers', streams: 'leaders' }],
  MetadataUpdate: [16, { code: 'code', stream: 'text' }, {}],
  PeerProperties: [17, { ...ASKS, properties: 'map' }, { ...ANSWERS, properties: 'map' }],
  SaslHandshake: [18, ASKS, { ...ANSWERS, mechanisms: 'texts' }],
  SaslAuthenticate: [19, { ...ASKS, mechanism: 'text', response: 'bytes' }, ANSWERS],
  Tune: [20, { frameMax: 'u32', heartbeat: 'u32' }, { frameMax: 'u32', heartbeat: 'u32' }],
  Open: [21, { ...ASKS, virtualHost: 'text' }, { ...ANSWERS, properties: 'map' }],
  Close: [22, { ...ASKS, code: 'code', reason: 'text' }, ANSWERS],
  Heartbeat: [23, {}, {}],
  Route: [24, { ...ASKS, routingKey: 'text', superStream: 'text' }, { ...ANSWERS, streams: 'texts' }],
  Partitions: [25, { ...ASKS, superStream: 'text' }, { ...ANSWERS, streams: 'texts' }],
  ConsumerUpdate: [26, { ...ASKS, subscriptionId: 'u8', active: 'u8' }, { ...ANSWERS, offset: 'position' }],
  ExchangeCommandVersions: [27, { ...ASKS, commands: 'versions' }, { ...ANSWERS, commands: 'versions' }],
  StreamStats: [28, { ...ASKS, stream: 'text' }, { ...ANSWERS, stats: 'figures' }],
  CreateSuperStream: [
    29,
    { ...ASKS, name: 'text', partitions: 'texts', bindingKeys: 'texts', arguments: 'map' },
    ANSWERS,
  ],
  DeleteSuperStream: [30, { ...ASKS, name: 'text' }, ANSWERS],
  ResolveOffsetSpec: [
    31,
    { ...ASKS, stream: 'text', offset: 'position', properties: 'map' },
    { ...ANSWERS, offsetType: 'u16', offset: 'u64' },
  ],
} as const;

export type CommandName = keyof typeof COMMANDS;

const NAMES = new Map((Object.keys(COMMANDS) as CommandName[]).map((name) => [COMMANDS[name][0] as number, name]));

export const commandWithKey = (key: number): CommandName | undefined => NAMES.get(key & ~RESPONSE);
