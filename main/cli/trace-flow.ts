import { json } from 'node:stream/consumers';
import { badEndOf, type Flow, type FlowGap, type FlowLink, flowTree, type Visit, visitsOf } from '#broker/contract';
import { printable, printableJson } from './printable.ts';
import { describePath, openRoute, type TraceOptions } from './trace-follow.ts';

const LINKS: Record<FlowLink, string> = {
  reply: 'by reply_to and correlation_id',
  celery: 'by Celery task id',
  traceparent: 'by traceparent',
  held: 'its publisher held only',
  edit: 'edited in triage',
};
const GAPS: Record<FlowGap, string> = {
  untraced: 'Messages may be missing: traffic was heavy, and some of it was only counted.',
  forgotten: 'Some messages of this flow have left the history.',
  hidden: 'This flow has messages that you may not read.',
  long: 'This flow is very long, and only the 4,000 messages around this one are shown.',
};

function describeVisit({ place, service, outcome, waitedMs, workedMs, retries }: Visit): string {
  const facts = [
    waitedMs !== null && `waited ${waitedMs} ms`,
    workedMs !== null && `worked ${workedMs} ms`,
    retries > 0 && `${retries} ${retries === 1 ? 'retry' : 'retries'}`,
    outcome,
  ];
  return `${place}${service === null ? '' : ` → ${service}`}: ${facts.filter(Boolean).join(', ')}`;
}

export function describeFlow({ messages }: Flow): string[] {
  const start = messages[0]?.at ?? 0;
  const parents = new Set(messages.map(({ parent }) => parent));
  return flowTree(messages).flatMap(({ message, continues }) => {
    const { id, at, parent, link, omittedSteps } = message;
    const rails = continues.map((goesOn) => (goesOn ? '│  ' : '   '));
    const fork = continues.length === 0 ? '' : continues.at(-1) ? '├─ ' : '└─ ';
    const why = link === null ? '' : `  (${LINKS[link]}${link === 'held' ? ` #${parent}` : ''})`;
    const badEnd = badEndOf(message);
    const end = badEnd ? `  ✗ ${badEnd}` : '';
    const details = visitsOf(message).map(describeVisit);
    if (omittedSteps > 0) details.push(`${omittedSteps} steps are left out of these figures`);
    return [
      `${rails.slice(0, -1).join('')}${fork}#${id} +${at - start} ms ${describePath(message)}${why}${end}`,
      ...details.map((detail) => `${rails.join('')}${parents.has(id) ? '│' : ' '}    ${detail}`),
    ];
  });
}

/** Prints the flow that a message belongs to, as it stands now. */
export async function printFlow(id: string, options: TraceOptions): Promise<void> {
  const path = `flows/${encodeURIComponent(options.vhost)}/${id}`;
  const flow = (await json(await openRoute(path, options))) as Flow;
  console.log(options.json ? printableJson(flow) : describeFlow(flow).map(printable).join('\n'));
  for (const gap of flow.incomplete ?? []) console.error(GAPS[gap]);
}
