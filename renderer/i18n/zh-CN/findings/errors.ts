import type { FindingWordsOf } from '#broker/contract';
import { amqp10Errors } from './amqp10.ts';
import { connecting } from './errors/connecting.ts';
import { consuming } from './errors/consuming.ts';
import { declaring } from './errors/declaring.ts';
import { mqtt } from './errors/mqtt.ts';
import { protocol } from './errors/protocol.ts';
import { publishing } from './errors/publishing.ts';
import { stomp } from './errors/stomp.ts';
import { streamProtocol } from './errors/stream-protocol.ts';

export const errorWords: FindingWordsOf<'error'> = {
  ...amqp10Errors,
  ...connecting,
  ...declaring,
  ...publishing,
  ...consuming,
  ...protocol,
  ...mqtt,
  ...stomp,
  ...streamProtocol,
};
