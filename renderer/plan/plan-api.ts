import type { Loss } from '#broker/contract';
import type { AppliedEdit, EditChangeInput, Plan } from '#tutorials/contract';
import { api, HttpError, path } from '../api/index.ts';
import { clashText } from './loss-text.ts';

export type Changes = readonly EditChangeInput[];

/** What the changes would destroy now. Throws if they would be refused. */
export async function planOf(vhost: string, changes: Changes): Promise<Plan> {
  const plan = await api.post<Plan>(path`/api/warren/plan/${vhost}`, { changes });
  if (plan.clashes.length > 0) throw new HttpError(409, clashText(plan.clashes));
  return plan;
}

/** Undefined, with nothing changed, if the edit would lose more than `shown` and what it names itself. */
export async function tryEdit(vhost: string, changes: Changes, shown: Loss[] = []): Promise<AppliedEdit | undefined> {
  try {
    return await api.post<AppliedEdit>(path`/api/warren/edits/${vhost}`, { changes, shown });
  } catch (error) {
    if (error instanceof HttpError && error.status === 412) return undefined;
    throw error;
  }
}
