import { CliError, EXIT } from '../cli-error.ts';
import type { CtlCommand, Invocation } from './command.ts';

/** A column is the API field that it shows, or that field and how to show it. */
type Column<Item> = (keyof Item & string) | readonly [field: keyof Item & string, show: (item: Item) => unknown];

interface Listing<Item> extends Pick<CtlCommand, 'summary' | 'inVhost' | 'options'> {
  name: string;
  banner(invocation: Invocation): string;
  path(invocation: Invocation): string | Promise<string>;
  columns: Record<string, Column<Item>>;
  /** These are shown when no column is named. Without them all are, and the operands are left to `path`. */
  defaults?: string[];
  operands?: string;
  /** It lists only the items whose field passes this. */
  only?: readonly [field: keyof Item & string, passes: (item: Item) => boolean];
}

export function same<Field extends string>(...fields: Field[]): Record<string, Field> {
  return Object.fromEntries(fields.map((field) => [field, field]));
}

/** A `list_…` command asks the API only for the fields that it will print. */
export function listCommand<Item>(listing: Listing<Item>): CtlCommand {
  const { name, summary, inVhost, options, defaults, operands = defaults ? '[columns...]' : '' } = listing;
  const known = new Map(Object.entries(listing.columns));
  const offer = `Columns: ${[...known.keys()].join(', ')}`;
  return {
    usage: `${name} ${operands}`.trim(),
    summary,
    inVhost,
    options,
    help: defaults && `${offer}\nBy default: ${defaults.join(', ')}`,
    async run(invocation) {
      const asked = defaults ? invocation.args.flatMap((arg) => arg.split(',')).filter((arg) => arg !== '') : [];
      const names = asked.length > 0 ? asked : (defaults ?? [...known.keys()]);
      const columns = names.map((column) => {
        const found = known.get(column);
        if (!found) throw new CliError(`Info key(s) ${column} are not supported. ${offer}`, EXIT.usage);
        return typeof found === 'string' ? ([found, (item: Item) => item[found]] as const) : found;
      });
      invocation.out.say(listing.banner(invocation));
      const [tested = [], passes = () => true] = listing.only ?? [];
      const fields = columns
        .map(([field]) => field)
        .concat(tested)
        .join(',');
      const items = await invocation.api.get<Item[]>(`${await listing.path(invocation)}?columns=${fields}`);
      const rows = items.filter(passes).map((item) => columns.map(([, show]) => show(item)));
      await invocation.out.table(names, rows);
    },
  };
}
