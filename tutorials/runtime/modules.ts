import assert from 'node:assert';
import buffer, { Buffer } from 'node:buffer';
import events from 'node:events';
import path from 'node:path';
import querystring from 'node:querystring';
import stream from 'node:stream';
import util from 'node:util';
import amqplib from 'amqplib';
import callbackApi from 'amqplib/callback_api';
import { Channel as CallbackChannel } from 'amqplib/lib/callback_model.js';
import { Channel } from 'amqplib/lib/channel_model.js';
import { Connection } from 'amqplib/lib/connection.js';
import { format, inspect } from 'node-inspect-extracted';
import { v1, v4, v7 } from 'uuid';
import { recordCallSites } from './call-sites.ts';
import { nodeTimers } from './event-loop.ts';
import { nodeProcess } from './process.ts';

for (const { prototype } of [Channel, CallbackChannel]) recordCallSites(prototype);

// The canvas shows a connection under the name of the program's file, unless the program names it.
const { open } = Connection.prototype;
Connection.prototype.open = function (fields, done): void {
  fields.clientProperties.connection_name ??= nodeProcess.argv[1];
  open.call(this, fields, done);
};

/** Browsers keep `randomUUID` from a page that is served over plain HTTP to another machine. */
const randomUUID = (): string => v4({ random: crypto.getRandomValues(new Uint8Array(16)) });
Object.assign(crypto, { randomUUID });

function randomInt(...bounds: [number] | [number, number]): number {
  const [least, beyond] = bounds.length === 1 ? [0, bounds[0]] : bounds;
  return least + Math.floor(Math.random() * (beyond - least));
}

/** There is no `.env` file here, and dotenv then loads nothing. */
const dotenv = { config: () => ({ parsed: {} }) };

const MODULES = new Map<string, object>(
  Object.entries({
    amqplib,
    'amqplib/channel_api': amqplib,
    'amqplib/callback_api': callbackApi,
    assert,
    buffer,
    crypto: { randomUUID, randomInt, randomBytes: (size: number) => crypto.getRandomValues(Buffer.alloc(size)) },
    dotenv,
    'dotenv/config': {},
    events,
    module: { createRequire: () => requireModule },
    path,
    process: nodeProcess,
    querystring,
    stream,
    timers: nodeTimers,
    'timers/promises': {
      setTimeout: (ms: number, value: unknown) => new Promise((resolve) => nodeTimers.setTimeout(resolve, ms, value)),
      setImmediate: (value: unknown) => new Promise((resolve) => nodeTimers.setImmediate(resolve, value)),
    },
    url: { URL, URLSearchParams },
    util: { ...util, format, inspect, TextDecoder, TextEncoder },
    uuid: { v1, v4, v7 },
  }),
);

export class MissingModuleError extends Error {
  readonly code = 'MODULE_NOT_FOUND';
}

export function requireModule(name: string): object {
  const module = MODULES.get(name.replace(/^node:|\.js$/g, ''));
  if (!module) throw new MissingModuleError(`Cannot find module '${name}'`);
  return module;
}

/** Node shows a CommonJS module to `import` as its default export, and its properties as named ones. */
export function importModule(name: string): object {
  const module = requireModule(name);
  return { ...module, default: module };
}
