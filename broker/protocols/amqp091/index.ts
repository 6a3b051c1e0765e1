import { type Broker, clusterName } from '../../core/index.ts';
import type { FrontEnd } from '../../transport/index.ts';
import { isProtocolHeader } from './codec/index.ts';
import { Connection } from './connection.ts';
import { startFrame } from './handshake.ts';

export function amqp091(broker: Broker): FrontEnd {
  let start: { clusterName: string; frame: Buffer } | undefined;
  return {
    recognizes: isProtocolHeader,
    open(stream) {
      const name = clusterName(broker);
      if (start?.clusterName !== name) start = { clusterName: name, frame: startFrame(broker, name) };
      return new Connection(stream, start.frame);
    },
  };
}
