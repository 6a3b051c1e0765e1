import { asClient } from '../../../../core/index.ts';
import type { Detector } from '../../detector.ts';
import { speaksStomp } from '../../refusals/stomp.ts';

/** STOMP's `durable:true` leaves a topic's queue auto-delete, so it keeps nothing for a subscriber who is away. */
export const fleetingSubscription: Detector = ({ findings, profiles }) => ({
  bindingAdded({ source, destination, key }, { client: ref }) {
    const client = ref && asClient(ref);
    if (!client || !speaksStomp(client) || !destination.durable || !destination.autoDelete) return;
    // Where the default type is another, every subscription's queue is durable, whatever was asked for.
    if (client.vhost?.options.defaultQueueType !== 'classic') return;
    const about = { vhost: client.vhost, client: profiles.of(client), exchange: source.name };
    findings.report({ code: 'stomp-durable-auto-delete', ...about, subject: key, facts: { routingKey: key } });
  },
});
