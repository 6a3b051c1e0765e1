import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { REFUSED, STORED } from '../message/outcome.ts';
import { Confirms } from './confirms.ts';

function heapBytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

function withheld() {
  const [answers, syncs] = [[], []];
  const faults = { withholdConfirms: true, confirmDelayMs: 0 };
  const confirms = new Confirms(
    {
      vhost: { faults, counts: {}, observer: {}, messages: { synced: (callback) => syncs.push(callback) } },
      counts: {},
      sink: {
        confirmed: (runs) =>
          answers.push(...runs.map(({ from, upTo, ack }) => `${ack ? 'ack' : 'nack'} ${from}-${upTo}`)),
      },
    },
    new Set(),
  );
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
      return answers.splice(0);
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
  expect(release()).toEqual(['ack 1-400000']);
});

test('each withheld publish keeps its own answer, and none is given before its sync', () => {
  const { publish, sync, release } = withheld();
  publish(0, 100);
  publish(REFUSED, 100);
  publish(0, 100);
  publish(STORED, 100);
  publish(0, 100);
  expect(release()).toEqual(['ack 1-100', 'nack 101-200', 'ack 201-300']);
  sync();
  expect(release().at(-1)).toMatch(/^ack \d+-500$/);
});
