// The part of gifenc that is used, since it ships no types.
declare module 'gifenc' {
  type Palette = number[][];

  interface Encoder {
    writeFrame(
      indexes: Uint8Array,
      width: number,
      height: number,
      options: { palette?: Palette; delay: number; transparent: boolean; transparentIndex: number; dispose: number },
    ): void;
    finish(): void;
    bytes(): Uint8Array;
  }

  const gifenc: {
    GIFEncoder(): Encoder;
    quantize(rgba: Uint8Array, colours: number): Palette;
    nearestColorIndex(palette: Palette, colour: number[]): number;
  };
  export default gifenc;
}
