// This is evaluated before amqplib and the ports of Node's modules, which read these globals as they load.
import buffer from 'node:buffer';
import querystring from 'node:querystring';
import { nodeTimers } from './event-loop.ts';
import { nodeProcess } from './process.ts';

// amqplib uses these two, which the ports lack.
Object.assign(querystring, { unescape: decodeURIComponent });
Object.assign(buffer, { constants: { MAX_LENGTH: buffer.kMaxLength } });
Object.assign(globalThis, nodeTimers, { global: globalThis, process: nodeProcess, Buffer: buffer.Buffer });
// A call from the program can lie far below the frames of amqplib and its streams.
Error.stackTraceLimit = 40;
