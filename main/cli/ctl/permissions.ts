import { apiPath } from '../../../broker/contract/management/paths.ts';
import type {
  ApiConsumer,
  ApiPermission,
  ApiTopicPermission,
  ApiVhost,
} from '../../../broker/contract/management/resources.ts';
import { existingUser, type CtlCommand, type Invocation } from './command.ts';
import { listCommand, same } from './listing.ts';

const PATTERNS = "Each pattern is a regular expression over names: '.*' allows all, and '' or '^$' none.";

export const CANCELS =
  'Consumers that rely on a right that is taken away are cancelled, and no message is lost. RabbitMQ would let them run on.';

/** Makes a change to a user's rights, and says what it means for consumers if they have any in the vhost, or in any. */
async function change(
  { api, out }: Pick<Invocation, 'api' | 'out'>,
  user: string,
  vhost: string | undefined,
  make: () => Promise<unknown>,
): Promise<void> {
  await existingUser(api, user);
  const path = vhost === undefined ? 'consumers' : apiPath('consumers', vhost);
  const consumers = await api.get<ApiConsumer[]>(`${path}?columns=channel_details.user`);
  await make();
  if (consumers.some(({ channel_details: channel }) => channel.user === user)) out.say(CANCELS);
}

function ofUser(resource: string): (invocation: Invocation) => Promise<string> {
  return async ({ api, args: [user = ''] }) => apiPath('users', (await existingUser(api, user)).name, resource);
}

export const permissionCommands: CtlCommand[] = [
  listCommand<ApiPermission>({
    name: 'list_permissions',
    summary: 'List who may do what in a vhost',
    inVhost: true,
    banner: ({ vhost }) => `Listing permissions for vhost "${vhost}" ...`,
    path: ({ vhost }) => apiPath('vhosts', vhost, 'permissions'),
    columns: same('user', 'configure', 'write', 'read'),
  }),
  listCommand<ApiPermission>({
    name: 'list_user_permissions',
    operands: '<user>',
    summary: "List a user's permissions in every vhost",
    banner: ({ args: [user = ''] }) => `Listing permissions for user "${user}" ...`,
    path: ofUser('permissions'),
    columns: same('vhost', 'configure', 'write', 'read'),
  }),
  {
    usage: 'set_permissions <user> <configure> <write> <read>',
    summary: "Set a user's permissions in a vhost",
    help: `${PATTERNS} ${CANCELS}`,
    inVhost: true,
    async run({ api, out, vhost, args: [user = '', configure, write, read] }) {
      out.say(`Setting permissions for user "${user}" in vhost "${vhost}" ...`);
      await change({ api, out }, user, vhost, () =>
        api.send('PUT', apiPath('permissions', vhost, user), { configure, write, read }),
      );
    },
  },
  {
    usage: 'set_permissions_globally <user> <configure> <write> <read>',
    summary: "Set a user's permissions in every vhost",
    help: `${PATTERNS} ${CANCELS}`,
    async run({ api, out, args: [user = '', configure, write, read] }) {
      out.say(`Setting permissions for user "${user}" in all virtual hosts ...`);
      await change({ api, out }, user, undefined, async () => {
        for (const { name } of await api.get<ApiVhost[]>('vhosts?columns=name')) {
          await api.send('PUT', apiPath('permissions', name, user), { configure, write, read });
        }
      });
    },
  },
  {
    usage: 'clear_permissions <user>',
    summary: "Take away a user's access to a vhost",
    help: CANCELS,
    inVhost: true,
    async run({ api, out, vhost, args: [user = ''] }) {
      out.say(`Clearing permissions for user "${user}" in vhost "${vhost}" ...`);
      await change({ api, out }, user, vhost, () => api.deleteIfThere('permissions', vhost, user));
    },
  },
  listCommand<ApiTopicPermission>({
    name: 'list_topic_permissions',
    summary: 'List the topic permissions of a vhost',
    inVhost: true,
    banner: ({ vhost }) => `Listing topic permissions for vhost "${vhost}" ...`,
    path: ({ vhost }) => apiPath('vhosts', vhost, 'topic-permissions'),
    columns: same('user', 'exchange', 'write', 'read'),
  }),
  listCommand<ApiTopicPermission>({
    name: 'list_user_topic_permissions',
    operands: '<user>',
    summary: "List a user's topic permissions in every vhost",
    banner: ({ args: [user = ''] }) => `Listing topic permissions for user "${user}" ...`,
    path: ofUser('topic-permissions'),
    columns: same('vhost', 'exchange', 'write', 'read'),
  }),
  {
    usage: 'set_topic_permissions <user> <exchange> <write> <read>',
    summary: 'Limit the routing keys that a user may use on a topic exchange',
    help: CANCELS,
    inVhost: true,
    async run({ api, out, vhost, args: [user = '', exchange = '', write, read] }) {
      out.say(`Setting topic permissions on "${exchange}" for user "${user}" in vhost "${vhost}" ...`);
      await change({ api, out }, user, vhost, () =>
        api.send('PUT', apiPath('topic-permissions', vhost, user), { exchange, write, read }),
      );
    },
  },
  {
    usage: 'clear_topic_permissions <user> [exchange]',
    summary: "Lift a user's topic limits, on one exchange or on all",
    inVhost: true,
    async run({ api, out, vhost, args: [user = '', exchange] }) {
      out.say(
        `Clearing topic permissions ${exchange === undefined ? '' : `on "${exchange}" `}for user "${user}" in vhost "${vhost}" ...`,
      );
      await existingUser(api, user);
      await api.deleteIfThere('topic-permissions', vhost, user, ...(exchange === undefined ? [] : [exchange]));
    },
  },
];
