import { apiPath } from '../../../broker/contract/management/paths.ts';
import { CliError, EXIT } from '../cli-error.ts';
import { type CtlCommand, existingUser, type Invocation } from './command.ts';
import { jsonOperand } from './json.ts';

type Limits = Record<string, number>;

const USER_LIMITS = ['max-connections', 'max-channels'];

/** Without `--global` rabbitmqctl prints one owner's limits as bare JSON. */
async function list({ api, out, options }: Invocation, kind: 'vhost' | 'user', owner: string): Promise<void> {
  out.say(options.global ? `Listing limits for all ${kind}s ...` : `Listing limits for ${kind} "${owner}" ...`);
  const path = options.global ? `${kind}-limits` : apiPath(`${kind}-limits`, owner);
  const rows = await api.get<(Record<typeof kind, string> & { value: Limits })[]>(path);
  const cells = rows.map((row) => [row[kind], row.value]);
  if (options.global) await out.table([kind, 'limits'], cells);
  else out.json(rows[0]?.value ?? {});
}

export const limitCommands: CtlCommand[] = [
  {
    usage: 'list_vhost_limits',
    summary: "Show a vhost's limits",
    inVhost: true,
    options: { '--global': 'those of every vhost' },
    run: (invocation) => list(invocation, 'vhost', invocation.vhost),
  },
  {
    usage: 'set_vhost_limits <limits>',
    summary: "Replace a vhost's limits: max-connections, max-queues",
    inVhost: true,
    async run({ api, out, vhost, args: [json = ''] }) {
      out.say(`Setting vhost limits to "${json}" for vhost "${vhost}" ...`);
      const value = jsonOperand(json, '{"max-queues":100}');
      await api.send('PUT', apiPath('parameters', 'vhost-limits', vhost, 'limits'), { value });
    },
  },
  {
    usage: 'clear_vhost_limits',
    summary: "Remove a vhost's limits",
    inVhost: true,
    async run({ api, out, vhost }) {
      out.say(`Clearing vhost "${vhost}" limits ...`);
      await api.send('PUT', apiPath('parameters', 'vhost-limits', vhost, 'limits'), { value: {} });
    },
  },
  {
    usage: 'list_user_limits',
    summary: "Show a user's limits",
    options: { '--user <user>': 'whose (default: guest)', '--global': 'those of every user' },
    async run(invocation) {
      const { user = 'guest', global } = invocation.options;
      if (!global) await existingUser(invocation.api, String(user));
      await list(invocation, 'user', String(user));
    },
  },
  {
    usage: 'set_user_limits <user> <limits>',
    summary: "Set some of a user's limits: max-connections, max-channels",
    async run({ api, out, args: [name = '', json = ''] }) {
      out.say(`Setting user limits to "${json}" for user "${name}" ...`);
      const user = await existingUser(api, name);
      const limits = jsonOperand(json, '{"max-channels":100}');
      if (typeof limits !== 'object' || limits === null) throw new CliError('The limits must be an object.', EXIT.data);
      await api.send('PUT', apiPath('users', name), { ...user, limits: { ...user.limits, ...limits } });
    },
  },
  {
    usage: 'clear_user_limits <user> <limit>',
    summary: "Remove one of a user's limits, or 'all'",
    async run({ api, out, args: [name = '', limit = ''] }) {
      out.say(`Clearing ${limit === 'all' ? 'all limits' : `"${limit}" limit`} for user "${name}" ...`);
      await existingUser(api, name);
      if (limit !== 'all' && !USER_LIMITS.includes(limit))
        throw new CliError(`'${limit}' is not a limit: expected ${USER_LIMITS.join(', ')} or all`, EXIT.usage);
      for (const cleared of limit === 'all' ? USER_LIMITS : [limit])
        await api.send('DELETE', apiPath('user-limits', name, cleared));
    },
  },
];
