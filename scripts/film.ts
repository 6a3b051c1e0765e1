import type { Page } from '@playwright/test';
import gifenc from 'gifenc';
import { PNG } from 'pngjs';

interface Frame {
  png: Buffer;
  atMs: number;
}

const SHORTEST_FRAME_MS = 60;
const LAST_FRAME_MS = 3000;
/** The one index that is not a colour: "as in the frame before", which is what keeps the file small. */
const UNCHANGED = 255;
const KEEP_LAST_FRAME = 1;

function toGif(frames: Frame[]): Uint8Array {
  const pictures = frames.map(({ png }) => PNG.sync.read(png));
  const samples = pictures.filter((_, index) => index % 20 === 0).map(({ data }) => data);
  const palette = gifenc.quantize(new Uint8Array(Buffer.concat(samples)), UNCHANGED);
  // gifenc's own lookup rounds colours first, which blurs the studio's pale greys into each other.
  const known = new Map<number, number>();
  const gif = gifenc.GIFEncoder();
  for (const [index, { data, width, height }] of pictures.entries()) {
    const before = pictures[index - 1]?.data;
    const indexes = new Uint8Array(width * height).map((_, pixel) => {
      const at = pixel * 4;
      const colour = data.readUInt32LE(at);
      if (colour === before?.readUInt32LE(at)) return UNCHANGED;
      const nearest = known.get(colour) ?? gifenc.nearestColorIndex(palette, [...data.subarray(at, at + 3)]);
      known.set(colour, nearest);
      return nearest;
    });
    const [now, next] = frames.slice(index, index + 2);
    gif.writeFrame(indexes, width, height, {
      palette: before ? undefined : [...palette, ...Array.from({ length: 256 - palette.length }, () => [0, 0, 0])],
      delay: now && next ? next.atMs - now.atMs : LAST_FRAME_MS,
      transparent: before !== undefined,
      transparentIndex: UNCHANGED,
      dispose: KEEP_LAST_FRAME,
    });
  }
  gif.finish();
  return gif.bytes();
}

/** A GIF of what the page shows while `act` runs, at its real speed. */
export async function film(page: Page, act: () => Promise<void>): Promise<Uint8Array> {
  const frames: Frame[] = [];
  const session = await page.context().newCDPSession(page);
  session.on('Page.screencastFrame', ({ data, metadata: { timestamp = 0 }, sessionId }) => {
    const frame = { png: Buffer.from(data, 'base64'), atMs: timestamp * 1000 };
    const last = frames.at(-1);
    if (last && frame.atMs - last.atMs < SHORTEST_FRAME_MS) last.png = frame.png;
    else frames.push(frame);
    void session.send('Page.screencastFrameAck', { sessionId });
  });
  await session.send('Page.startScreencast', { format: 'png' });
  await act();
  await session.send('Page.stopScreencast');
  return toGif(frames);
}
