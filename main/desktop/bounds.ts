import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { writePrivateFile } from '../host/private-file.ts';

interface Placement {
  bounds: Partial<Rectangle>;
  maximized: boolean;
}

const FIRST_SIZE = { width: 1440, height: 900 };

/** A window larger than a laptop's screen would have its title bar or its lower edge out of reach. */
function firstPlacement(): Placement {
  const { width, height } = screen.getPrimaryDisplay().workArea;
  const bounds = { width: Math.min(width, FIRST_SIZE.width), height: Math.min(height, FIRST_SIZE.height) };
  return { bounds, maximized: false };
}

const placementFile = (): string => join(app.getPath('userData'), 'window.json');

function overlaps(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Where the window last was, unless that screen has been unplugged. */
export function rememberedPlacement(): Placement {
  try {
    const saved = JSON.parse(readFileSync(placementFile(), 'utf8')) as Placement & { bounds: Rectangle };
    return screen.getAllDisplays().some(({ workArea }) => overlaps(saved.bounds, workArea)) ? saved : firstPlacement();
  } catch {
    // No file yet, or a damaged one: neither is worth the user's attention.
    return firstPlacement();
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
