import { apiPath, type ApiPolicy } from '../../../broker/contract/management.ts';
import { parseValue } from '../../../broker/fields/index.ts';
import { CliError } from '../cli-error.ts';
import { EXIT } from './client.ts';
import type { CtlCommand } from './command.ts';
import { listCommand, same } from './listing.ts';

function parseDefinition(json: string): unknown {
  try {
    return parseValue(json);
  } catch (error) {
    throw new CliError(
      `The definition is not JSON, such as '{"max-length":100}': ${(error as Error).message}`,
      EXIT.data,
    );
  }
}

export const policyCommands: CtlCommand[] = [
  listCommand<ApiPolicy>({
    name: 'list_policies',
    summary: 'List the policies of a vhost',
    inVhost: true,
    banner: ({ vhost }) => `Listing policies for vhost "${vhost}" ...`,
    path: ({ vhost }) => apiPath('policies', vhost),
    columns: same('vhost', 'name', 'pattern', 'apply-to', 'definition', 'priority'),
  }),
  {
    usage: 'set_policy <name> <pattern> <definition>',
    summary: 'Create or replace a policy',
    help: `Example: warren ctl set_policy short '^jobs\\.' '{"max-length":1000}' --apply-to queues`,
    inVhost: true,
    options: {
      '--priority <number>': 'of the policies that match, the highest applies (default: 0)',
      '--apply-to <kind>': 'all, queues, classic_queues, quorum_queues, streams or exchanges (default: all)',
    },
    async run({ api, out, vhost, options: { priority = '0', applyTo }, args: [name = '', pattern = '', json = ''] }) {
      out.say(
        `Setting policy "${name}" for pattern "${pattern}" to "${json}" with priority "${priority}" for vhost "${vhost}" ...`,
      );
      await api.send('PUT', apiPath('policies', vhost, name), {
        pattern,
        definition: parseDefinition(json),
        priority,
        'apply-to': applyTo,
      });
    },
  },
  {
    usage: 'clear_policy <name>',
    summary: 'Delete a policy',
    inVhost: true,
    async run({ api, out, vhost, args: [name = ''] }) {
      out.say(`Clearing policy "${name}" on vhost "${vhost}" ...`);
      if (!(await api.find('policies', vhost, name)))
        throw new CliError(`Policy "${name}" does not exist`, EXIT.software);
      await api.send('DELETE', apiPath('policies', vhost, name));
    },
  },
];
