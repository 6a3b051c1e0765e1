import { linkLabel, type MapQueue, type ServiceMap, type Timing } from './service-map.ts';

/**
 * Mermaid reads a label as Markdown and HTML, and finds its own keywords even between quotes. So only letters and
 * digits, and a few marks where they are harmless, stand for themselves. The rest become entity codes.
 */
function mermaidText(text: string): string {
  return text
    .replace(/\p{Cc}/gu, '\uFFFD')
    .replace(
      /[^\p{L}\p{N} ()→…._-]|(?<![\p{L}\p{N}])[._-]|[._-](?![\p{L}\p{N}])|^ | $| (?= )|(?<=^\d+)\)|(?<=direction) |(?<=www)\./giu,
      (mark) => `#${mark.codePointAt(0)};`,
    );
}

function mermaidQueue({ name, wait, work, folded }: MapQueue): string {
  const time = (word: string, timing: Timing | null): string[] =>
    timing ? [`${word} ${timing.medianMs}/${timing.p99Ms} ms`] : [];
  const facts = [
    ...time('wait', wait),
    ...time('work', work),
    ...(folded.length > 0 ? [`${folded.length} folded`] : []),
  ];
  return mermaidText(name) + (facts.length > 0 ? ` (${facts.join(', ')})` : '');
}

/** Writes the map as a Mermaid flowchart, in which no name is ever an id. */
export function mermaidOf({ services, links, incomplete }: ServiceMap): string {
  const ids = new Map(services.map(({ id }, place) => [id, `s${place + 1}`]));
  const nodes = services.map(({ id, kind, name, connections, queues }) => {
    const title = mermaidText(name) + (connections > 1 ? ` ×${connections}` : '');
    const label = `"${[title, ...queues.map(mermaidQueue)].join('<br>')}"`;
    return `${ids.get(id)}${kind === 'service' ? `[${label}]` : `([${label}])`}`;
  });
  const edges = links.map((link) => {
    const label = link.kind === 'dead' ? 'dead letters' : linkLabel(link).map(mermaidText).join(', ');
    return `${ids.get(link.from)} ${link.kind === 'dead' ? '-.->' : '-->'}${label && `|"${label}"|`} ${ids.get(link.to)}`;
  });
  const notes = [
    '%% Times are the median and the 99th percentile.',
    ...(incomplete ? [`%% It may be incomplete: ${incomplete.join(', ')}.`] : []),
  ];
  return `flowchart LR\n${[...notes, ...nodes, ...edges].map((line) => `  ${line}\n`).join('')}`;
}
