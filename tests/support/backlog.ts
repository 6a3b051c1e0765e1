import { expect, onTestFinished } from 'vitest';
import { empty, fill } from '../../bench/core-workloads.ts';
import { Peer } from '../../bench/peers.ts';
import { Run } from '../../bench/run.ts';

/** Fills the built broker with persistent 256-byte messages, kills it, and drains them, all within a limit of memory. */
export async function holdBacklog(count, limitMiB) {
  const peer = await Peer.start('Warren');
  onTestFinished(() => peer.stop());
  const peakMiB = () => peer.memoryBytes('VmHWM') / 2 ** 20;
  const measure = async (run) => {
    const queue = await run.queue();
    await fill(run, { size: 256, exchange: '', keys: [queue], properties: [{ deliveryMode: 2 }] }, count, 20_000);
    expect(peakMiB()).toBeLessThan(limitMiB);
    await run.restart();
    await empty(run, [queue], 256, count);
    expect(peakMiB()).toBeLessThan(limitMiB);
    return [];
  };
  await new Run(peer, 0, '').perform({ id: 'backlog', measure });
}
