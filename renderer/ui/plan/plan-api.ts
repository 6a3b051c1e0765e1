import { describeInputFault, type Loss } from '#broker/contract';
import type { AppliedEdit, EditChangeInput, Plan } from '#tutorials/contract';
import { api, HttpError } from '../../api/index.ts';
import { t } from '../../i18n/index.ts';
import { clashText } from './loss-text.ts';

export type Changes = readonly EditChangeInput[];

/** Something that can be planned, and then done as it was shown. */
export interface Proposal<Done> {
  /** Gives undefined while there is nothing to plan yet. */
  plan(): Promise<Plan | undefined>;
  /** Changes nothing and gives undefined if it would lose more than `shown`. */
  attempt(shown: Loss[]): Promise<Done | undefined>;
}

/** The broker names a wrong field by its place among the changes, of which the user of a form knows nothing. */
function asOfForm(cause: unknown): never {
  if (!(cause instanceof HttpError) || cause.inputFault?.path[0] !== 'changes') throw cause;
  const { path, problem } = cause.inputFault;
  // A change may wrap its fields in an object, as in `changes[0].binding.source`.
  const field = path.slice(typeof path[3] === 'string' ? 3 : 2);
  throw new HttpError(cause.status, describeInputFault({ path: field.length > 0 ? field : path, problem }), { cause });
}

/** Asks what the changes would destroy now, and throws if they would be refused. */
async function planOf(vhost: string, changes: Changes): Promise<Plan> {
  const plan = await api('POST /warren/plan/:vhost', { vhost, body: { changes: [...changes] } }).catch(asOfForm);
  if (plan.clashes.length > 0) throw new HttpError(409, clashText(plan.clashes));
  return plan;
}

/** Changes nothing and gives undefined if the edit would lose more than `shown` and what it names itself. */
export function tryEdit(vhost: string, changes: Changes, shown: Loss[] = []): Promise<AppliedEdit | undefined> {
  return unlessMoreIsLost(
    api('POST /warren/edits/:vhost', { vhost, body: { changes: [...changes], shown } }).catch(asOfForm),
  );
}

/** `read` may give nothing, or throw, while its form is incomplete. */
export function proposeEdit(vhost: string, read: () => Changes | undefined): Proposal<AppliedEdit> {
  return {
    async plan(): Promise<Plan | undefined> {
      const changes = read();
      return changes && planOf(vhost, changes);
    },
    async attempt(shown): Promise<AppliedEdit | undefined> {
      const changes = read();
      if (!changes) throw new Error(t('ui.loading'));
      return tryEdit(vhost, changes, shown);
    },
  };
}

export function proposeReset(choice: { progress: boolean }): Proposal<true> {
  return proposeCalls(
    () => api('GET /warren/settings/reset'),
    (shown) => api('POST /warren/settings/reset', { body: { ...choice, shown } }),
  );
}

export function proposeUserDeletion(name: string): Proposal<true> {
  return proposeCalls(
    () => api('GET /warren/user-deletion/:name', { name }),
    (shown) => api('POST /warren/user-deletion/:name', { name, body: { shown } }),
  );
}

/** What spans vhosts is planned and done by routes of its own. */
function proposeCalls(plan: () => Promise<Plan>, act: (shown: Loss[]) => Promise<void>): Proposal<true> {
  return { plan, attempt: (shown) => unlessMoreIsLost(act(shown).then(() => true)) };
}

async function unlessMoreIsLost<Done>(request: Promise<Done>): Promise<Done | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof HttpError && error.status === 412) return undefined;
    throw error;
  }
}
