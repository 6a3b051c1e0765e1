import { text } from 'node:stream/consumers';
import { apiPath } from '../../../broker/contract/management/paths.ts';
import type { ApiUser } from '../../../broker/contract/management/resources.ts';
import { CliError, EXIT } from '../cli-error.ts';
import { existingUser, type CtlCommand } from './command.ts';
import { listCommand } from './listing.ts';
import { tagList } from './output.ts';

const PIPED_PASSWORD =
  'With no password given it is read from standard input, which keeps it out of the shell history.';

async function passwordOf(operand: string | undefined): Promise<string> {
  if (operand !== undefined) return operand;
  const [line = ''] = process.stdin.isTTY ? [] : (await text(process.stdin)).split(/\r?\n/);
  if (line === '') throw new CliError('Give the password after the user name, or pipe it in.', EXIT.usage);
  return line;
}

export const userCommands: CtlCommand[] = [
  listCommand<ApiUser>({
    name: 'list_users',
    summary: 'List users and their tags',
    banner: () => 'Listing users ...',
    path: () => 'users',
    columns: { user: 'name', tags: ['tags', (user) => tagList(user.tags)] },
  }),
  {
    usage: 'add_user <user> [password]',
    summary: 'Create a user, with no tags and no permissions',
    help: PIPED_PASSWORD,
    options: { '--pre-hashed-password': "the password is a salted hash in RabbitMQ's format" },
    async run({ api, out, options, args: [name = '', password] }) {
      out.say(`Adding user "${name}" ...`);
      if (await api.find('users', name)) throw new CliError(`User "${name}" already exists`, EXIT.software);
      const field = options.preHashedPassword ? 'password_hash' : 'password';
      await api.send('PUT', apiPath('users', name), { tags: [], [field]: await passwordOf(password) });
      out.say("Done. The user can reach no vhost until you run 'warren ctl set_permissions'.");
    },
  },
  {
    usage: 'delete_user <user>',
    summary: 'Delete a user and close their connections',
    async run({ api, out, args: [name = ''] }) {
      out.say(`Deleting user "${name}" ...`);
      await existingUser(api, name);
      await api.send('DELETE', apiPath('users', name));
    },
  },
  {
    usage: 'change_password <user> [password]',
    summary: "Change a user's password",
    help: PIPED_PASSWORD,
    async run({ api, out, args: [name = '', password] }) {
      out.say(`Changing password for user "${name}" ...`);
      const { tags } = await existingUser(api, name);
      await api.send('PUT', apiPath('users', name), { tags, password: await passwordOf(password) });
    },
  },
  {
    usage: 'clear_password <user>',
    summary: 'Stop a user from logging in with a password',
    async run({ api, out, args: [name = ''] }) {
      out.say(`Clearing password for user "${name}" ...`);
      const { tags } = await existingUser(api, name);
      await api.send('PUT', apiPath('users', name), { tags, password_hash: '' });
    },
  },
  {
    usage: 'authenticate_user <user> [password]',
    summary: 'Check a user name and password',
    help: PIPED_PASSWORD,
    async run({ api, out, args: [name = '', password] }) {
      out.say(`Authenticating user "${name}" ...`);
      await api.send('POST', apiPath('warren', 'authenticate', name), { password: await passwordOf(password) });
      out.say('Success');
    },
  },
  {
    usage: 'hash_password [password]',
    summary: 'Print a salted hash, for a definitions file',
    help: PIPED_PASSWORD,
    async run({ api, out, args: [password] }) {
      out.lines([(await api.get<{ ok: string }>(apiPath('auth', 'hash_password', await passwordOf(password)))).ok]);
    },
  },
  {
    usage: 'set_user_tags <user> [tags...]',
    summary: "Replace a user's tags: administrator, monitoring, policymaker, management, impersonator",
    async run({ api, out, args: [name = '', ...tags] }) {
      out.say(`Setting tags for user "${name}" to ${tagList(tags).text} ...`);
      await api.send('PUT', apiPath('users', name), { ...(await existingUser(api, name)), tags });
    },
  },
];
