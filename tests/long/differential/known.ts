import { expect } from 'vitest';

const crashed = ({ theirs }) => /541 .*INTERNAL_ERROR/.test(theirs);

/** Where Warren and RabbitMQ 4.2 are meant to differ, and why. `docs/compatibility.md` lists the same. */
const KNOWN = [
  {
    why: 'RabbitMQ fails with an internal error, where Warren refuses and names the argument',
    covers: (it) => crashed(it) && /^channel.close 406 /.test(it.ours),
  },
  {
    why: '4.3 no longer checks x-queue-mode, and has dropped version 1 of classic queues',
    covers: ({ name }) => /^declare classic (x-queue-mode=|x-queue-version=l:1$)/.test(name),
  },
  {
    why: 'These arguments are new in 4.3, which checks them and refuses them for other types of queue',
    covers: ({ name, ours }) =>
      / x-(consumer-timeout|consumer-disconnected-timeout|delayed-retry-\w+|stream-filter-size-bytes)=/.test(name) &&
      /^channel.close 406 /.test(ours),
  },
  {
    why: "4.3 takes an empty x-queue-type for none. Warren stores the type that it, or 'undefined', stands for",
    covers: ({ name }) => /x-queue-type=(empty|"undefined")$/.test(name),
  },
  {
    why: 'RabbitMQ garbles a text that is not Latin-1 in these refusals',
    covers: ({ name, ours }) =>
      ['declare x-queue-type=chinese', 'bind x-local-random key "键"'].includes(name) && ours.includes(' 406 '),
  },
  {
    why: "RabbitMQ 4 reads a message's timestamp in milliseconds and a binding's in seconds, so equal ones never match",
    covers: ({ name, ours, theirs }) =>
      name.startsWith('headers bound to') && ours.replace(',"timestamp"', '') === theirs.replace(',"timestamp"', ''),
  },
  {
    why: '4.3 refuses a weight above 10,000',
    covers: ({ name }) => name === 'bind x-consistent-hash key "10001"',
  },
  {
    why: '4.3 asks for a permission before a passive declare',
    covers: ({ name, ours }) => name.endsWith('"passive":true}') && ours.includes('ACCESS_REFUSED'),
  },
  {
    why: 'Of two faults in one publish, Warren names the wrong user id and RabbitMQ the forbidden topic',
    covers: ({ ours, theirs }) => ours?.includes('user_id property') && theirs?.includes('write access to topic'),
  },
  {
    why: 'Warren passes properties on byte for byte, where RabbitMQ writes an expiration anew',
    covers: ({ name }) => /^properties \w+ expiration "[+0]5000"$/.test(name),
  },
  {
    why: "RabbitMQ's streams hold AMQP 1.0, which adds a delivery mode and cannot carry every type of header",
    covers: ({ name, ours, theirs }) =>
      /^properties stream header (decimal|bytes|array|table)$/.test(name) ||
      (name.startsWith('properties stream') && ours === theirs?.replace('"deliveryMode":1,', '')),
  },
  {
    why: 'Warren filters a stream exactly. RabbitMQ fails on a list with no text in it, and takes no value for an empty one',
    covers: ({ name }) => /^read .*"x-stream-filter":(\[5?\]|""),/.test(name),
  },
  {
    why: "A dead letter's delivery count starts again in Warren, and goes on in RabbitMQ's next quorum queue",
    covers: ({ name, ours, theirs }) =>
      name === 'a cycle with a rejection quorum' &&
      ours === theirs.replace('"x-delivery-count":2,', '').replace('"redelivered":true', '"redelivered":false'),
  },
  {
    why: 'RabbitMQ deletes a stream whatever the conditions, and its messages with it',
    covers: ({ name }) => name === 'queue.delete stream {"ifEmpty":true}',
  },
];

/**
 * Plays on both sides. `play` notes each answer, as text, under the name of its case. Fails with every case in which
 * the two differ for no known reason.
 */
export async function expectAlike(sides, play) {
  const [ours, theirs] = [{}, {}];
  await Promise.all([play(sides[0], ours), play(sides[1], theirs)]);
  const names = Object.keys({ ...ours, ...theirs });
  const differences = names
    .map((name) => ({ name, ours: ours[name], theirs: theirs[name] }))
    .filter((it) => it.ours !== it.theirs && !KNOWN.some(({ covers }) => covers(it)))
    .map((it) => `${it.name}\n  Warren:   ${it.ours}\n  RabbitMQ: ${it.theirs}\n`);
  expect(names.length).toBeGreaterThan(0);
  expect(differences.length, differences.join('')).toBe(0);
}
