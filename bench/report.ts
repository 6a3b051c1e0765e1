import type { PeerName } from './peers.ts';
import type { Figure } from './run.ts';

/** A broker's figures for one workload, or why it has none. */
export type Results = Map<PeerName, Figure[] | Error>;

const digits = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function cell(result: Figure[] | Error | undefined, label: string): string {
  if (result instanceof Error) return `failed: ${result.message}`;
  const figure = result?.find((other) => other.label === label);
  if (!figure) return '';
  const amount = `${digits(figure.value)}${figure.unit === '/s' ? '' : ' '}${figure.unit}`;
  if (figure.clientCpuMs !== undefined) return `${amount} (client ${digits(figure.clientCpuMs)} ms)`;
  return figure.cpuUs === undefined ? amount : `${amount} (${digits(figure.cpuUs)} µs)`;
}

function verdict(ours: Figure, results: Results): [ratio: string, target: string] {
  const rate = ours.unit === '/s';
  const theirs = [...results]
    .filter(([name]) => name !== 'Warren' && name === (ours.against ?? name))
    .flatMap(([, result]) => (result instanceof Error ? [] : result.filter(({ label }) => label === ours.label)))
    .map(({ value }) => value);
  if (theirs.length === 0) return ['', ''];
  const ratio = ours.value / (rate ? Math.max : Math.min)(...theirs);
  if (ours.target === undefined) return [`${digits(ratio)}×`, ''];
  const met = rate ? ratio >= ours.target : ratio <= ours.target;
  return [`${digits(ratio)}×`, `${rate ? '≥' : '≤'} ${digits(ours.target)}×${met ? '' : ' missed'}`];
}

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

export function tableHead(peers: PeerName[]): string {
  const titles = ['Workload', ...peers, 'Ratio', 'Target'];
  return `${row(titles)}\n${row(titles.map(() => '---'))}`;
}

/** Markdown rows. In brackets is the broker's CPU time for each message. */
export function tableRows(id: string, peers: PeerName[], results: Results): string {
  const ours = results.get('Warren') ?? [];
  const cells = (label: string): string[] => peers.map((name) => cell(results.get(name), label));
  if (ours instanceof Error) return row([id, ...cells(''), '', '']);
  return ours.map((figure) => row([figure.label, ...cells(figure.label), ...verdict(figure, results)])).join('\n');
}
