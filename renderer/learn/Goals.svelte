<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import type { GoalState, StepView } from '#tutorials/contract';
  import { formatNumber, t, type TextValues } from '../i18n/index.ts';
  import { Button, Notice, Rich } from '../ui/index.ts';
  import Prose from './Prose.svelte';

  interface Props {
    goals: StepView['goals'];
    states: readonly GoalState[];
    onreset: () => unknown;
  }

  const { goals, states, onreset }: Props = $props();

  /** Only one goal says what it lacks, which keeps the list short. */
  const atHand = $derived(states.find(({ isOutOfReach }) => isOutOfReach) ?? states.find(({ met }) => !met));

  function readable(facts: TextValues): TextValues {
    return Object.fromEntries(
      Object.entries(facts).map(([name, value]) => [
        name,
        typeof value === 'number' && name !== 'count' ? formatNumber(value) : value,
      ]),
    );
  }
</script>

<ul class="plain-list stack tight" aria-live="polite">
  {#each goals as goal (goal.id)}
    {const met = $derived(states.some((state) => state.id === goal.id && state.met))}
    {const Icon = $derived(met ? CircleCheck : Circle)}
    <li>
      <span class={met ? 'good' : 'muted'} role="img" aria-label={t(met ? 'learn.met' : 'learn.unmet')}>
        <Icon size={16} aria-hidden="true" />
      </span>
      <div class="grow">
        <Prose text={goal.label} inline />
        {#if atHand?.id === goal.id && atHand.missing}
          {const key = $derived(`learn.missing.${atHand.missing.code}` as const)}
          {const values = $derived(readable(atHand.missing.facts))}
          {#if atHand.isOutOfReach}
            <Notice tone="warn">
              <div class="stack tight dead-end">
                <p><Rich {key} {values} /> {t('learn.outOfReach')}</p>
                <Button size="small" onclick={onreset}>{t('learn.resetStep')}</Button>
              </div>
            </Notice>
          {:else}
            <p class="small muted"><Rich {key} {values} /></p>
          {/if}
        {/if}
      </div>
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    gap: 7px;
  }
  p {
    overflow-wrap: anywhere;
  }
  .dead-end {
    align-items: start;
  }
  span {
    display: flex;
    padding-top: 2px;
  }
</style>
