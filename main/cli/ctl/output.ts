import { type Json, type JsonTable, rabbitJson, rabbitLiteral, readValue } from '../../../broker/fields/json/index.ts';
import { printable } from '../printable.ts';

export const FORMATTERS = ['table', 'pretty_table', 'json', 'csv'] as const;

export interface OutputOptions {
  formatter: (typeof FORMATTERS)[number];
  quiet?: boolean;
  silent?: boolean;
  tableHeaders: boolean;
}

export class Spelled {
  readonly text: string;
  readonly value: unknown;

  constructor(value: unknown, text: string) {
    this.value = value;
    this.text = text;
  }
}

/** rabbitmqctl prints a field table as `[{"x-max-length",100}]`. */
export function fieldTable(table: object): Spelled {
  return new Spelled(table, erlangTable(table as JsonTable));
}

export function tagList(tags: string[]): Spelled {
  return new Spelled(tags, `[${tags.join(', ')}]`);
}

export function section(title: string, lines: string[]): string[] {
  return ['', title, '', ...(lines.length > 0 ? lines : ['(none)'])];
}

export function alarmSection(alarms: string[], node: string): string[] {
  const lines = alarms.map((alarm) => `${alarm} alarm on node ${node}`);
  return section('Alarms', lines);
}

function erlangTerm(json: Json): string {
  const { type, value } = readValue(json);
  if (type === 'array') return `[${value.map(erlangTerm).join(',')}]`;
  return type === 'table' ? erlangTable(value) : rabbitLiteral(json);
}

function erlangTable(table: JsonTable): string {
  const entries = Object.entries(table).map(([key, field]) => `{${JSON.stringify(key)},${erlangTerm(field)}}`);
  return `[${entries.join(',')}]`;
}

const valueOf = (cell: unknown): unknown => (cell instanceof Spelled ? cell.value : cell);

function cellText(cell: unknown): string {
  if (cell === null || cell === undefined) return '';
  if (cell instanceof Spelled) return printable(cell.text);
  return printable(typeof cell === 'string' ? cell : rabbitLiteral(cell as Json));
}

async function boxed(lines: string[][]): Promise<string[]> {
  // Loading it takes longer than most commands do.
  const { default: stringWidth } = await import('string-width');
  const widths = (lines[0] ?? []).map((_, column) =>
    lines.reduce((widest, cells) => Math.max(widest, stringWidth(cells[column] ?? '')), 0),
  );
  const rule = (left: string, joint: string, right: string): string =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(joint) + right;
  const padded = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  const [head = '', ...body] = lines.map((cells) => `│ ${cells.map(padded).join(' │ ')} │`);
  return [rule('┌', '┬', '┐'), head, rule('├', '┼', '┤'), ...body, rule('└', '┴', '┘')];
}

/** It prints in rabbitmqctl's formats. Whatever users named passes through `printable`. */
export class Output {
  readonly #options: OutputOptions;

  constructor(options: OutputOptions) {
    this.#options = options;
  }

  get isJson(): boolean {
    return this.#options.formatter === 'json';
  }

  /** Progress for a person. It is left out where a program reads the output. */
  say(line: string): void {
    const { formatter, quiet, silent } = this.#options;
    if (!quiet && !silent && formatter.endsWith('table')) this.lines([line]);
  }

  lines(lines: string[]): void {
    this.#write(lines.map(printable));
  }

  json(value: unknown): void {
    this.#write([printable(rabbitJson(value))]);
  }

  async table(columns: string[], rows: unknown[][]): Promise<void> {
    const { formatter, silent, tableHeaders } = this.#options;
    if (formatter === 'json') {
      this.json(
        rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, valueOf(row[index]) ?? '']))),
      );
      return;
    }
    if (rows.length === 0) return;
    const body = rows.map((row) => row.map(cellText));
    const lines = tableHeaders && !silent ? [columns, ...body] : body;
    if (formatter === 'pretty_table') this.#write(await boxed([columns, ...body]));
    else if (formatter === 'table') this.#write(lines.map((cells) => cells.join('\t')));
    else this.#write(lines.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(',')));
  }

  #write(lines: string[]): void {
    process.stdout.write(`${lines.join('\n')}\n`);
  }
}
