import type { WireFrame } from '../../contract/index.ts';

/** Hears what a connection receives and sends. Copy what you keep. */
export interface Tap {
  /** A frame of `size` bytes begins at `start`. Of a large one, only the part up to `end` is shown. */
  incoming(bytes: Buffer, start: number, end: number, size: number): void;
  /** The chunks of one turn of the event loop are whole frames when taken together. */
  outgoing(chunk: Buffer): void;
}

/** A front end's way to read its protocol's frames, for whoever taps them. */
export interface Framing {
  /** `sizeAt` and `kindAt` need this much of a frame. */
  readonly prefixBytes: number;
  sizeAt(bytes: Buffer, at: number): number;
  kindAt(bytes: Buffer, at: number): 'body' | 'heartbeat' | 'other';
  /** Returns the start of a frame as it is or, if it holds a password, a copy with that overwritten. */
  maskSecrets(frame: Buffer): Buffer;
  /** Decodes the start of a frame. The first of a connection may be in any protocol at all. */
  describe(frame: Buffer, isFirst: boolean): Pick<WireFrame, 'name' | 'channel' | 'fields'>;
}
