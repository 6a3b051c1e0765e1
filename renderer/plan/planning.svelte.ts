import type { AppliedEdit, Plan } from '#tutorials/contract';
import { reasonOf } from '../api/index.ts';
import { formatList, t } from '../i18n/index.ts';
import { planOf, tryEdit, type Changes } from './plan-api.ts';

const REFRESH_MS = 500;
/** The broker tells from one plan to the next that messages keep arriving, so the first few follow quickly. */
const FIRST_REFRESHES_MS = [150, 150];
/** A large plan is asked for less often, so that it takes no more than this share of the broker's time. */
const MOST_BUSY = 0.25;

/** The plan that a dialog shows. It follows the broker, and the dialog's button makes the edit only as it is shown. */
export class Planning {
  plan = $state.raw<Plan>();
  #problem = $state<string>();
  /** The dialog itself shows why its button failed. */
  #reported = $state<string>();
  readonly #vhost: string;
  readonly #changes: () => Changes | undefined;
  /** The id under which each name has been shown. */
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
  readonly #ids = new Map<string, string>();
  #round = 0;

  /** `changes` may give nothing, or throw, while its form is incomplete. */
  constructor(vhost: string, changes: () => Changes | undefined, first?: Plan) {
    this.#vhost = vhost;
    this.#changes = changes;
    if (first) this.#show(first);
  }

  /** Why the edit would be refused now. */
  get problem(): string | undefined {
    return this.#problem === this.#reported ? undefined : this.#problem;
  }

  /** For an effect: keeps the plan current, and gives the way to stop. */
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
  async apply(): Promise<AppliedEdit> {
    try {
      const changes = this.#changes();
      if (!changes) throw new Error(t('ui.loading'));
      const applied = await tryEdit(this.#vhost, changes, this.plan?.losses);
      if (applied) return applied;
      const plan = await planOf(this.#vhost, changes);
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
      const changes = this.#changes();
      const plan = changes && (await planOf(this.#vhost, changes));
      // Another object of the same name is never slipped under the button. Pressing it is refused, and says why.
      if (plan && round === this.#round && this.#replacedIn(plan).length === 0) this.#show(plan);
    } catch (error) {
      if (round === this.#round) this.#problem = reasonOf(error);
    }
  }

  #replacedIn({ losses }: Plan): string[] {
    return losses
      .filter(({ kind, name, id }) => (this.#ids.get(`${kind}:${name}`) ?? id) !== id && kind !== 'binding')
      .map(({ name }) => name);
  }

  #show(plan: Plan): void {
    for (const { kind, name, id } of plan.losses) this.#ids.set(`${kind}:${name}`, id);
    [this.plan, this.#problem] = [plan, undefined];
  }
}
