import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { REFUSED, STORED } from '../../core/index.ts';
import { Confirms } from './confirms.ts';

function heapBytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

function withheld() {
  const [frames, syncs] = [[], []];
  const faults = { withholdConfirms: true, confirmDelayMs: 0 };
  const confirms = new Confirms({
    vhost: { faults, counts: {}, observer: {}, messages: { synced: (callback) => syncs.push(callback) } },
    connection: { unsealed: new Set() },
    counts: {},
    send: (name, { deliveryTag, multiple }) => frames.push(`${name} ${deliveryTag}${multiple ? '*' : ''}`),
  });
  return {
    publish(outcome, count) {
      for (let traceId = 1; traceId <= count; traceId++) {
        confirms.record(outcome, traceId);
        confirms.seal();
      }
    },
    sync: () => syncs.splice(0).forEach((callback) => callback()),
    release() {
      faults.withholdConfirms = false;
      confirms.send();
      return frames.splice(0);
    },
  };
}

test('withheld confirms take no more memory the longer they are withheld', () => {
  const { publish, sync, release } = withheld();
  const before = heapBytes();
  for (let round = 0; round < 20_000; round++) {
    publish(0, 10);
    publish(STORED, 10);
    sync();
  }
  expect(heapBytes() - before).toBeLessThan(4 * 2 ** 20);
  expect(release()).toEqual(['basic.ack 400000*']);
});

test('each withheld publish keeps its own answer, and none is given before its sync', () => {
  const { publish, sync, release } = withheld();
  publish(0, 100);
  publish(REFUSED, 100);
  publish(0, 100);
  publish(STORED, 100);
  publish(0, 100);
  expect(release()).toEqual(['basic.ack 100*', 'basic.nack 200*', 'basic.ack 300*']);
  sync();
  expect(release().at(-1)).toBe('basic.ack 500*');
});
