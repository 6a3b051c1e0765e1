import type { Loss } from '#broker/contract';
import type { Plan } from '#tutorials/contract';
import { reasonOf } from '../../api/index.ts';
import { formatList, t } from '../../i18n/index.ts';
import type { Proposal } from './plan-api.ts';

const REFRESH_MS = 500;
/** The broker tells from one plan to the next that messages keep arriving, so the first few follow quickly. */
const FIRST_REFRESHES_MS = [150, 150];
/** A large plan is asked for less often, so that it takes no more than this share of the broker's time. */
const MOST_BUSY = 0.25;

const keyOf = ({ vhost, kind, name }: Loss): string => JSON.stringify([vhost, kind, name]);

/** The plan that a dialog shows. It follows the broker, and the dialog's button makes the edit only as it is shown. */
export class Planning<Done = unknown> {
  plan = $state.raw<Plan>();
  #problem = $state<string>();
  /** The dialog itself shows why its button failed. */
  #reported = $state<string>();
  readonly #proposal: Proposal<Done>;
  /** A name that comes back with another id is another object, so the ids shown are kept. */
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
  readonly #ids = new Map<string, string>();
  #round = 0;

  constructor(proposal: Proposal<Done>, first?: Plan) {
    this.#proposal = proposal;
    if (first) this.#show(first);
  }

  /** Says why the edit would be refused now. */
  get problem(): string | undefined {
    return this.#problem === this.#reported ? undefined : this.#problem;
  }

  /** Keeps the plan current until the returned function is called. */
  follow(): () => void {
    let timer: number | undefined;
    let isCurrent = true;
    const first = [...FIRST_REFRESHES_MS];
    const poll = async (): Promise<void> => {
      const startedAt = performance.now();
      await this.#refresh();
      const waitMs = Math.max(first.shift() ?? REFRESH_MS, (performance.now() - startedAt) / MOST_BUSY);
      if (isCurrent) timer = window.setTimeout(() => void poll(), waitMs);
    };
    void poll();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }

  /** Throws, having changed nothing, if the edit is refused or is no longer the one shown. The new one then is. */
  async apply(): Promise<Done> {
    try {
      const applied = await this.#proposal.attempt(this.plan?.losses ?? []);
      if (applied) return applied;
      const plan = await this.#proposal.plan();
      if (!plan) throw new Error(t('plan.losesMore'));
      const names = this.#replacedIn(plan);
      this.#round++;
      this.#show(plan);
      throw new Error(names.length > 0 ? t('plan.replaced', { names: formatList(names) }) : t('plan.losesMore'));
    } catch (error) {
      this.#reported = reasonOf(error);
      throw error;
    }
  }

  async #refresh(): Promise<void> {
    const round = ++this.#round;
    try {
      const plan = await this.#proposal.plan();
      // Another object of the same name is never slipped under the button. Pressing it is refused, and says why.
      if (plan && round === this.#round && this.#replacedIn(plan).length === 0) this.#show(plan);
    } catch (error) {
      if (round === this.#round) this.#problem = reasonOf(error);
    }
  }

  #replacedIn({ losses }: Plan): string[] {
    return losses
      .filter((loss) => (this.#ids.get(keyOf(loss)) ?? loss.id) !== loss.id && loss.kind !== 'binding')
      .map(({ name }) => name);
  }

  #show(plan: Plan): void {
    for (const loss of plan.losses) this.#ids.set(keyOf(loss), loss.id);
    [this.plan, this.#problem] = [plan, undefined];
  }
}
