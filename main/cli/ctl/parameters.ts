import { apiPath } from '../../../broker/contract/management/paths.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { ManagementClient } from './client.ts';
import type { CtlCommand } from './command.ts';
import { jsonOperand } from './json.ts';
import { listCommand } from './listing.ts';
import { Spelled } from './output.ts';

type Parameter = Record<'vhost' | 'component' | 'name', string> & { value: unknown };

const spelledValue = ({ value }: Parameter): Spelled => new Spelled(value, JSON.stringify(value));

async function clear(api: ManagementClient, ...segments: string[]): Promise<void> {
  if (!(await api.deleteIfThere(...segments))) throw new CliError('Parameter does not exist', EXIT.software);
}

export const parameterCommands: CtlCommand[] = [
  {
    usage: 'list_parameters',
    summary: "List a vhost's parameters, which are its limits and operator policies",
    inVhost: true,
    async run({ api, out, vhost }) {
      out.say(`Listing runtime parameters for vhost "${vhost}" ...`);
      const parameters = (await api.get<Parameter[]>('parameters')).filter((parameter) => parameter.vhost === vhost);
      const rows = parameters.map((parameter) => [parameter.component, parameter.name, spelledValue(parameter)]);
      await out.table(['component', 'name', 'value'], rows);
    },
  },
  {
    usage: 'set_parameter <component> <name> <value>',
    summary: 'Set one of those. Shovels and federation are refused',
    inVhost: true,
    async run({ api, out, vhost, args: [component = '', name = '', json = ''] }) {
      out.say(`Setting runtime parameter "${name}" for component "${component}" in vhost "${vhost}" ...`);
      const value = jsonOperand(json, '{"max-queues":100}');
      await api.send('PUT', apiPath('parameters', component, vhost, name), { value });
    },
  },
  {
    usage: 'clear_parameter <component> <name>',
    summary: 'Remove one of those',
    inVhost: true,
    async run({ api, out, vhost, args: [component = '', name = ''] }) {
      out.say(`Clearing runtime parameter "${name}" for component "${component}" on vhost "${vhost}" ...`);
      await clear(api, 'parameters', component, vhost, name);
    },
  },
  listCommand<Parameter>({
    name: 'list_global_parameters',
    summary: 'List the global parameters',
    banner: () => 'Listing global runtime parameters ...',
    path: () => 'global-parameters',
    columns: { name: 'name', value: ['value', spelledValue] },
  }),
  {
    usage: 'set_global_parameter <name> <value>',
    summary: 'Keep a JSON value under a name',
    async run({ api, out, args: [name = '', json = ''] }) {
      out.say(`Setting global runtime parameter "${name}" to "${json}" ...`);
      await api.send('PUT', apiPath('global-parameters', name), { value: jsonOperand(json, '"text"') });
    },
  },
  {
    usage: 'clear_global_parameter <name>',
    summary: 'Remove a global parameter',
    async run({ api, out, args: [name = ''] }) {
      out.say(`Clearing global runtime parameter "${name}" ...`);
      await clear(api, 'global-parameters', name);
    },
  },
];
