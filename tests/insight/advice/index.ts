import { amqp10 } from './amqp10.ts';
import { argumentRows } from './arguments.ts';
import { connecting } from './connecting.ts';
import { consuming } from './consuming.ts';
import { deadLetters } from './dead-letters.ts';
import { declaring } from './declaring.ts';
import { habits } from './habits.ts';
import { listeners } from './listeners.ts';
import { losses } from './losses.ts';
import { mqtt } from './mqtt.ts';
import { protocol } from './protocol.ts';
import { publishingRows } from './publishing.ts';
import { routing } from './routing.ts';
import { stomp } from './stomp.ts';
import { streamProtocol } from './stream-protocol.ts';

export { hosted } from './listeners.ts';

export const rows = [
  amqp10,
  argumentRows,
  connecting,
  consuming,
  deadLetters,
  declaring,
  habits,
  listeners,
  losses,
  mqtt,
  protocol,
  publishingRows,
  routing,
  stomp,
  streamProtocol,
].flat();
