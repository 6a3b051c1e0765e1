import type { ApiUser } from '../../../broker/contract/management/resources.ts';
import { CliError, EXIT } from '../cli-error.ts';
import type { ManagementClient } from './client.ts';
import type { Output } from './output.ts';

export interface Invocation {
  api: ManagementClient;
  out: Output;
  vhost: string;
  /** It is undefined unless `-p` was given. */
  givenVhost: string | undefined;
  /** Those of a variadic operand are flattened. */
  args: string[];
  options: Record<string, string | true | undefined>;
}

export interface CtlCommand {
  /** It has the name and the operands, as commander takes them. */
  usage: string;
  summary: string;
  options?: Record<string, string>;
  help?: string;
  /** It acts on the vhost chosen with `-p`, which must exist. */
  inVhost?: boolean;
  /** It waits, as long as `--timeout` allows, for a Warren that does not run yet. */
  waitsForStart?: boolean;
  run(invocation: Invocation): Promise<void>;
}

export async function existingUser(api: ManagementClient, name: string): Promise<ApiUser> {
  const user = await api.find<ApiUser>('users', name);
  if (!user) throw new CliError(`User "${name}" does not exist`, EXIT.noUser);
  return user;
}

export async function requireVhost(api: ManagementClient, name: string): Promise<void> {
  if (!(await api.find('vhosts', name))) throw new CliError(`Virtual host '${name}' does not exist`, EXIT.data);
}
