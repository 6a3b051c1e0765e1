import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Ports } from '#broker/contract';
import { writePrivateFile } from './private-file.ts';

/** How programs of the same user find a running host. The token is an administrator's, and lasts for one run. */
export interface HostFile {
  pid: number;
  ports: Ports;
  token: string;
}

const pathIn = (dataDir: string): string => join(dataDir, 'host.json');

export function writeHostFile(dataDir: string, content: HostFile): void {
  writePrivateFile(pathIn(dataDir), JSON.stringify(content));
}

export function readHostFile(dataDir: string): HostFile {
  return JSON.parse(readFileSync(pathIn(dataDir), 'utf8')) as HostFile;
}

export function removeHostFile(dataDir: string): void {
  rmSync(pathIn(dataDir), { force: true });
}
