import { connecting } from './errors/connecting.ts';
import { consuming } from './errors/consuming.ts';
import { declaring } from './errors/declaring.ts';
import { protocol } from './errors/protocol.ts';
import { publishing } from './errors/publishing.ts';

/** The English for what the broker refused. `describeFinding` explains the template syntax. */
export const errorWords = { ...connecting, ...declaring, ...publishing, ...consuming, ...protocol };
