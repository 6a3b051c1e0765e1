import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ports } from '#broker/contract';
import type { HostFiles } from './host-files.ts';

/** Programs of the same user find a running host by this file. The token is an administrator's, and lasts for one run. */
export interface HostFile {
  pid: number;
  ports: Ports;
  token: string;
}

/** The token is this built-in user's. */
export const OWNER_NAME = 'warren-studio';

const pathIn = (dataDir: string): string => join(dataDir, 'host.json');

export function writeHostFile(files: HostFiles, dataDir: string, content: HostFile): void {
  files.write(pathIn(dataDir), JSON.stringify(content));
}

export function readHostFile(dataDir: string): HostFile {
  return JSON.parse(readFileSync(pathIn(dataDir), 'utf8')) as HostFile;
}

export function removeHostFile(files: HostFiles, dataDir: string): void {
  files.remove(pathIn(dataDir));
}
