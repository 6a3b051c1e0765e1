import { type SurveyedQueue, withoutGenerated } from './survey.ts';
import type { Traffic } from './traffic.ts';

/** Each ending may tell instances apart: a host, a Kubernetes pod, Spring's second connection, a number, an id or a letter. */
const INSTANCE_ENDING =
  /@.*$|-[a-z\d]{8,10}-[a-z\d]{5}$|\.publisher$|[-_.#:/ ([]+(?:[a-z]*\d[a-z\d]*|[a-f]{6,}|[a-z])?[)\]]?$|\d+$/i;

/** An app's queue says more than its number, even if it has one connection. */
const UNNAMED_SPRING = /^Spring \d+$/;

function stemOf(name: string): string {
  const shorter = name.replace(INSTANCE_ENDING, '');
  return shorter === name || shorter === '' ? name : stemOf(shorter);
}

interface Group {
  stem: string;
  clients: string[];
  /** These are the lasting queues that it consumes. */
  reads: Set<string>;
  sendsTo: Set<string>;
  /** These are its temporary queues, each with a routing key that came there. */
  hears: Set<string>;
}

/** Two groups behave alike if they share one of these. The most telling kind that a group has is the one that counts. */
function habitsOf({ reads, sendsTo, hears }: Group): string[][] {
  if (reads.size > 0) return [['reads', ...[...reads].sort()]];
  if (sendsTo.size > 0) return [...sendsTo].map((queue) => ['sends', queue]);
  return hears.size > 0 ? [...hears].map((heard) => ['hears', heard]) : [[]];
}

class Groups {
  readonly byClient = new Map<string, Group>();

  get all(): Group[] {
    return [...new Set(this.byClient.values())];
  }

  of(client: string): Group {
    const group = this.byClient.get(client) ?? {
      stem: stemOf(client),
      clients: [client],
      reads: new Set(),
      sendsTo: new Set(),
      hears: new Set(),
    };
    this.byClient.set(client, group);
    return group;
  }

  join(one: string, other: string): void {
    const [a, b] = [this.byClient.get(one), this.byClient.get(other)];
    if (!a || !b || a === b || a.stem !== b.stem) return;
    const [kept, gone] = a.clients.length < b.clients.length ? [b, a] : [a, b];
    for (const client of gone.clients) {
      kept.clients.push(client);
      this.byClient.set(client, kept);
    }
    for (const kind of ['reads', 'sendsTo', 'hears'] as const) for (const each of gone[kind]) kept[kind].add(each);
  }
}

/**
 * Gives each client the name of its service. Names that differ only in their ending are one service if they also behave
 * alike, so `worker-1` and `worker-2` on one queue are, and `stage-1` and `stage-2` of a pipeline are not.
 */
export function foldInstances(
  queues: Iterable<SurveyedQueue>,
  unroutedSenders: Iterable<string>,
  actsFor: Traffic['actsFor'],
): Map<string, string> {
  const groups = new Groups();
  for (const { label, consumers, senders, isTemporary } of queues) {
    const keys = new Set([...senders.values()].flatMap((sent) => [...sent.keys].map(withoutGenerated)));
    for (const client of consumers) {
      const { reads, hears } = groups.of(client);
      if (isTemporary) for (const key of keys.size > 0 ? keys : ['']) hears.add(`${label} ${key}`);
      else reads.add(label);
    }
    for (const client of senders.keys()) groups.of(client).sendsTo.add(label);
  }
  for (const client of unroutedSenders) groups.of(client);
  for (const [client, holders] of actsFor) for (const holder of holders.keys()) groups.join(client, holder);

  const firstWith = new Map<string, string>();
  const habits = groups.all.flatMap((group) =>
    habitsOf(group).map((habit) => [JSON.stringify([group.stem, habit]), group.clients[0] ?? ''] as const),
  );
  for (const [habit, client] of habits) {
    groups.join(client, firstWith.get(habit) ?? client);
    firstWith.set(habit, client);
  }

  const stems = new Map<string, number>();
  for (const { stem } of groups.all) stems.set(stem, (stems.get(stem) ?? 0) + 1);
  const taken = new Set<string>();
  const names = new Map<string, string>();
  // A client's own name comes first, so that no folded name takes it.
  for (const { stem, clients, reads, sendsTo } of groups.all.sort((a, b) => a.clients.length - b.clients.length)) {
    const [queue] = [...reads].sort();
    const [target] = [...sendsTo].sort();
    const distinct = queue === undefined ? `${stem} → ${target ?? '∅'}` : `${stem} (${queue})`;
    const hasOwnName = clients.length === 1 && !clients.some((client) => UNNAMED_SPRING.test(client));
    const wanted = hasOwnName ? clients : [stems.get(stem) === 1 ? stem : distinct];
    const name = [...wanted, ...clients].find((each) => !taken.has(each)) ?? stem;
    taken.add(name);
    for (const client of clients) names.set(client, name);
  }
  return names;
}
