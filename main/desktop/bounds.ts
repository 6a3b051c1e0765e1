import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { writePrivateFile } from '../host/private-file.ts';

interface Placement {
  bounds: Partial<Rectangle>;
  maximized: boolean;
}

const FIRST_PLACEMENT: Placement = { bounds: { width: 1440, height: 900 }, maximized: false };

const placementFile = (): string => join(app.getPath('userData'), 'window.json');

function overlaps(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Where the window last was, unless that screen has been unplugged. */
export function rememberedPlacement(): Placement {
  try {
    const saved = JSON.parse(readFileSync(placementFile(), 'utf8')) as Placement & { bounds: Rectangle };
    return screen.getAllDisplays().some(({ workArea }) => overlaps(saved.bounds, workArea)) ? saved : FIRST_PLACEMENT;
  } catch {
    // No file yet, or a damaged one: neither is worth the user's attention.
    return FIRST_PLACEMENT;
  }
}

export function rememberPlacement(window: BrowserWindow): void {
  const placement: Placement = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
  try {
    writePrivateFile(placementFile(), JSON.stringify({ version: 1, ...placement }));
  } catch (error) {
    console.error(`The window's place was not saved: ${(error as Error).message}`);
  }
}
