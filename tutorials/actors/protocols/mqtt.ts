import { connect } from 'node:net';
import { generate, type Packet, parser } from 'mqtt-packet';
import type { Actor, SpeaksOf } from '../../contract/index.ts';
import { ActorError } from '../failure.ts';
import type { Dial, Received } from './speaker.ts';

const VERSION = { protocolVersion: 5 } as const;
const KEPT_SESSION_SECONDS = 3600;
const FAILED = 128;

const settingsOf = ({ speaks }: Actor): SpeaksOf<'mqtt'> => speaks as SpeaksOf<'mqtt'>;

const told = (name: string, code: number): ActorError =>
  new ActorError({ cause: 'told', reply: `${name} ${code}` }, `the broker answered ${name} with reason code ${code}`);

/** MQTT 5, packet by packet, so that a lesson can hold an ack back or let the client hang. */
export const dial: Dial = async ({ actor, endpoint, port, vhost, end }) => {
  const socket = connect({ host: endpoint.host, port, noDelay: true });
  const send = (packet: Packet): void => void socket.write(generate(packet, VERSION));
  /** The key is a packet identifier, or 0 for the CONNECT. */
  const waiting = new Map<number, (reasonCode: number) => void>();
  const pings: (() => void)[] = [];
  /** A session that is resumed delivers before it is asked to. */
  const early: Received[] = [];
  let receive = (message: Received): void => void early.push(message);
  let lastId = 0;

  const closed = new Promise<void>((resolve) => socket.once('close', resolve));
  socket.on('error', end).on('close', () => {
    end();
    for (const answer of waiting.values()) answer(FAILED);
  });

  function ask(packet: Packet): Promise<number> {
    const messageId = packet.cmd === 'connect' ? 0 : (lastId = (lastId % 65_535) + 1);
    send({ ...packet, messageId });
    return new Promise((resolve) => waiting.set(messageId, resolve));
  }

  function hear(packet: Packet): void {
    const { messageId = 0 } = packet;
    if (packet.cmd === 'publish') {
      // MQTT cannot ask for a message again, which comes back only in the session's next connection.
      const settle: Received['settle'] = (how) => {
        if (packet.qos > 0 && how !== 'requeue')
          send({ cmd: 'puback', messageId, reasonCode: how === 'ack' ? 0 : FAILED });
      };
      return receive({ key: packet.topic, content: Buffer.from(packet.payload), redelivered: packet.dup, settle });
    }
    if (packet.cmd === 'pingresp') return pings.shift()?.();
    if (packet.cmd === 'disconnect') return end(told('DISCONNECT', packet.reasonCode ?? 0));
    const codes =
      packet.cmd === 'suback' ? (packet.granted as number[]) : ['reasonCode' in packet ? packet.reasonCode : 0];
    waiting.get(messageId)?.(Math.max(...codes.map((code) => code ?? 0)));
    waiting.delete(messageId);
  }

  function flush(): Promise<void> {
    send({ cmd: 'pingreq' });
    return new Promise((resolve) => pings.push(resolve));
  }

  const packets = parser(VERSION).on('packet', hear).on('error', end);
  socket.on('data', (chunk: Buffer) => packets.parse(chunk));
  const { name, heartbeatSeconds: keepalive } = actor;
  const { keepsSession, will, qos, retain } = settingsOf(actor);
  const verdict = await ask({
    cmd: 'connect',
    ...VERSION,
    clientId: name,
    username: `${vhost}:${endpoint.username}`,
    password: Buffer.from(endpoint.password),
    clean: !keepsSession,
    keepalive,
    will: will && { topic: will.topic, payload: Buffer.from(will.body), qos, retain },
    properties: {
      sessionExpiryInterval: keepsSession ? KEPT_SESSION_SECONDS : 0,
      ...(actor.kind === 'consumer' && actor.prefetch > 0 && { receiveMaximum: actor.prefetch }),
      userProperties: { warren_actor: name },
    },
  });
  if (verdict >= FAILED) throw told('CONNACK', verdict);
  const pinger = keepalive > 0 ? setInterval(() => void flush(), keepalive * 1000) : undefined;
  void closed.then(() => clearInterval(pinger));

  return {
    async publish(topic, payload, producer) {
      const { contentType } = producer;
      const settings = settingsOf(producer);
      const properties = contentType === undefined ? undefined : { contentType };
      const packet = {
        cmd: 'publish',
        topic,
        payload,
        qos: settings.qos,
        retain: settings.retain,
        dup: false,
        properties,
      } as const;
      if (settings.qos === 1) return (await ask(packet)) < FAILED;
      await new Promise((resolve) => socket.write(generate(packet, VERSION), resolve));
      return undefined;
    },
    flush,
    async subscribe(consumer, listener) {
      receive = (message) => {
        if (consumer.ack === 'auto') message.settle('ack');
        listener(message);
      };
      for (const message of early.splice(0)) receive(message);
      const subscriptions = consumer.subscribe?.routingKeys.map((topic) => ({ topic, qos })) ?? [];
      const code = subscriptions.length > 0 ? await ask({ cmd: 'subscribe', subscriptions }) : 0;
      if (code >= FAILED) throw told('SUBACK', code);
    },
    close() {
      if (socket.writable) socket.end(generate({ cmd: 'disconnect' }, VERSION));
      return closed;
    },
    drop: () => socket.destroy(),
    freeze: () => socket.cork(),
  };
};
