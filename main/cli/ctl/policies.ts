import { apiPath } from '../../../broker/contract/management/paths.ts';
import type { ApiPolicy } from '../../../broker/contract/management/resources.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { CtlCommand } from './command.ts';
import { jsonOperand } from './json.ts';
import { listCommand, same } from './listing.ts';

/** `one` and `many` are as in the commands' names. */
function commandsFor(one: string, many: string): CtlCommand[] {
  const [noun, nouns, root] = [one.replace('_', ' '), many.replace('_', ' '), many.replace('_', '-')];
  return [
    listCommand<ApiPolicy>({
      name: `list_${many}`,
      summary: `List the ${nouns} of a vhost`,
      inVhost: true,
      banner: ({ vhost }) => `Listing ${nouns} for vhost "${vhost}" ...`,
      path: ({ vhost }) => apiPath(root, vhost),
      columns: same('vhost', 'name', 'pattern', 'apply-to', 'definition', 'priority'),
    }),
    {
      usage: `set_${one} <name> <pattern> <definition>`,
      summary: `Create or replace one`,
      help: `Example: warren ctl set_${one} short '^jobs\\.' '{"max-length":1000}' --apply-to queues`,
      inVhost: true,
      options: {
        '--priority <number>': 'of those that match, the highest applies (default: 0)',
        '--apply-to <kind>': 'all, queues, classic_queues, quorum_queues, streams or exchanges (default: all)',
      },
      async run({ api, out, vhost, options: { priority = '0', applyTo }, args: [name = '', pattern = '', json = ''] }) {
        out.say(
          `Setting ${noun} "${name}" for pattern "${pattern}" to "${json}" with priority "${priority}" for vhost "${vhost}" ...`,
        );
        await api.send('PUT', apiPath(root, vhost, name), {
          pattern,
          definition: jsonOperand(json, '{"max-length":100}'),
          priority,
          'apply-to': applyTo,
        });
      },
    },
    {
      usage: `clear_${one} <name>`,
      summary: 'Delete one',
      inVhost: true,
      async run({ api, out, vhost, args: [name = ''] }) {
        out.say(`Clearing ${noun} "${name}" on vhost "${vhost}" ...`);
        if (!(await api.deleteIfThere(root, vhost, name)))
          throw new CliError(`Policy "${name}" does not exist`, EXIT.software);
      },
    },
  ];
}

export const policyCommands = [
  ...commandsFor('policy', 'policies'),
  ...commandsFor('operator_policy', 'operator_policies'),
];
