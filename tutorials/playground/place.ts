import type { Context } from 'hono';
import { ApiError, type Snapshot } from '#broker/contract';
import type { Control } from '../contract/index.ts';

export interface User {
  name: string;
  tags: readonly string[];
}

/** What the host's login leaves on each request. */
export interface CourseEnv {
  Variables: { user: User };
}

/** A vhost, and the user whose rights apply to what is done there. */
export interface Place {
  user: User;
  vhost: string;
}

export function isAdministrator(user: User): boolean {
  return user.tags.includes('administrator');
}

export function placeOf(c: Pick<Context<CourseEnv>, 'var' | 'req'>): Place {
  return { user: c.var.user, vhost: c.req.param('vhost') ?? '' };
}

/** What the vhost holds at this moment. Refuses a user who may not see it. */
export async function snapshotOf(control: Control, { user, vhost }: Place): Promise<Snapshot> {
  let unwatch: (() => void) | undefined;
  try {
    return await new Promise((resolve, reject) => {
      unwatch = control.watch(user.name, vhost, (message) => {
        if (message.type === 'snapshot') resolve(message.snapshot);
        if (message.type !== 'unavailable') return;
        if (message.reason === 'missing') reject(new ApiError(404, `there is no vhost '${vhost}'`));
        else reject(new ApiError(403, `user '${user.name}' has no access to vhost '${vhost}'`));
      });
    });
  } finally {
    unwatch?.();
  }
}
