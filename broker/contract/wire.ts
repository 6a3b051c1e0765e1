import type { ClientView } from './topology.ts';

/** A connection whose frames are kept, open or not. One that was refused has no vhost. */
export interface WireConnection extends Pick<ClientView, 'id' | 'name' | 'peer' | 'tls' | 'connectedAt' | 'closedAt'> {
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
  /** A method such as `basic.publish`, or `protocol-header`, `content-header`, `content-body`, `heartbeat`, `unknown`. */
  name: string;
  size: number;
  /** The start of the frame, with any password overwritten. */
  hex: string;
  fields: WireField[];
  /** Frames were left out before this one. */
  afterGap: boolean;
}

export interface WireLog {
  connection: WireConnection;
  frames: WireFrame[];
}
