import type { ClientView } from './topology.ts';

/** The connection may have closed. One that was refused has no vhost. */
export interface WireConnection extends Pick<
  ClientView,
  'id' | 'name' | 'protocol' | 'peer' | 'tls' | 'connectedAt' | 'closedAt'
> {
  vhost: string | null;
}

export interface WireField {
  name: string;
  value: string;
  /** Where its bytes are in the frame. */
  offset: number;
  length: number;
}

export interface WireFrame {
  index: number;
  at: number;
  from: 'client' | 'broker';
  channel: number;
  /** It is a method's name, or `protocol-header`, `content-header`, `content-body`, `heartbeat` or `unknown`. */
  name: string;
  size: number;
  /** It holds the start of the frame, with any password overwritten. */
  hex: string;
  fields: WireField[];
  /** Frames were left out before this one. */
  afterGap: boolean;
}

export interface WireLog {
  connection: WireConnection;
  frames: WireFrame[];
}
