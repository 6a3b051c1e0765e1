import { apiPath } from '../../../broker/contract/management/paths.ts';
import type { ApiVhost } from '../../../broker/contract/management/resources.ts';
import { requireVhost, type CtlCommand } from './command.ts';
import { listCommand, same } from './listing.ts';
import { tagList } from './output.ts';

const METADATA = {
  '--description <text>': 'what it is for',
  '--tags <tags>': 'tags, with commas between them',
  '--default-queue-type <type>': 'classic, quorum or stream',
};

function putVhost(usage: string, summary: string, banner: string, mustExist: boolean): CtlCommand {
  return {
    usage,
    summary,
    options: METADATA,
    async run({ api, out, args: [name = ''], options: { description, tags, defaultQueueType } }) {
      out.say(`${banner} "${name}" ...`);
      if (mustExist) await requireVhost(api, name);
      // The HTTP API gives a new vhost to whoever made it; rabbitmqctl gives it to nobody.
      await api.send('PUT', `${apiPath('vhosts', name)}?grant=false`, {
        description,
        tags,
        default_queue_type: defaultQueueType,
      });
    },
  };
}

function trace(tracing: boolean): CtlCommand {
  return {
    usage: tracing ? 'trace_on' : 'trace_off',
    summary: `${tracing ? 'Start' : 'Stop'} copying a vhost's messages to amq.rabbitmq.trace`,
    inVhost: true,
    async run({ api, out, vhost }) {
      out.say(`${tracing ? 'Starting' : 'Stopping'} tracing for vhost "${vhost}" ...`);
      await api.send('PUT', apiPath('vhosts', vhost), { tracing });
      out.say(`Trace ${tracing ? 'enabled' : 'disabled'} for vhost ${vhost}`);
    },
  };
}

function protect(isProtected: boolean): CtlCommand {
  return {
    usage: `${isProtected ? 'enable' : 'disable'}_vhost_deletion_protection <vhost>`,
    summary: isProtected ? 'Refuse to delete a vhost' : 'Let it be deleted again',
    async run({ api, out, args: [name = ''] }) {
      out.say(`${isProtected ? 'Enabling' : 'Disabling'} deletion protection for vhost "${name}" ...`);
      await requireVhost(api, name);
      await api.send(isProtected ? 'POST' : 'DELETE', apiPath('vhosts', name, 'deletion', 'protection'));
    },
  };
}

export const vhostCommands: CtlCommand[] = [
  listCommand<ApiVhost>({
    name: 'list_vhosts',
    summary: 'List the vhosts',
    banner: () => 'Listing vhosts ...',
    path: () => 'vhosts',
    defaults: ['name'],
    columns: {
      ...same('name', 'description', 'default_queue_type', 'protected_from_deletion', 'tracing', 'cluster_state'),
      tags: ['tags', (vhost) => tagList(vhost.tags)],
    },
  }),
  putVhost('add_vhost <vhost>', 'Create a vhost', 'Adding vhost', false),
  putVhost(
    'update_vhost_metadata <vhost>',
    "Change a vhost's description, tags or default queue type",
    'Updating metadata of vhost',
    true,
  ),
  {
    usage: 'delete_vhost <vhost>',
    summary: 'Delete a vhost and everything in it',
    async run({ api, out, args: [name = ''] }) {
      out.say(`Deleting vhost "${name}" ...`);
      await requireVhost(api, name);
      await api.send('DELETE', apiPath('vhosts', name));
    },
  },
  {
    usage: 'set_vhost_tags <vhost> [tags...]',
    summary: "Replace a vhost's tags",
    async run({ api, out, args: [name = '', ...tags] }) {
      out.say(`Setting tags for virtual host "${name}" to ${tagList(tags).text} ...`);
      await requireVhost(api, name);
      await api.send('PUT', apiPath('vhosts', name), { tags });
    },
  },
  protect(true),
  protect(false),
  trace(true),
  trace(false),
];
