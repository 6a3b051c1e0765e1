<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { isRightChoice, type StepView } from '#tutorials/contract';
  import { t } from '../i18n/index.ts';
  import { attempt } from '../ui/index.ts';
  import Prose from './Prose.svelte';

  interface Props {
    prediction: NonNullable<StepView['prediction']>;
    choice: readonly string[];
    /** The broker has shown what happens, so the answer may be told. */
    revealed: boolean;
    /** The learner has seen this happen before, so it is asked as a question. */
    isReview?: boolean;
    onchoose: (choice: string[]) => Promise<void> | void;
  }

  const { prediction, choice, revealed, isReview = false, onchoose }: Props = $props();

  /** Quick clicks build on each other, without waiting for the host to echo the last. */
  let clicked = $state.raw<string[]>();
  const chosen = $derived(clicked ?? choice);
  const isRight = $derived(isRightChoice(chosen, prediction.answer));

  function toggle(value: string): void {
    const others = prediction.several ? chosen.filter((other) => other !== value) : [];
    const next = chosen.includes(value) ? others : [...others, value];
    clicked = next;
    void attempt(() => onchoose(next));
  }
</script>

<section class="card flat stack tight" aria-labelledby="predict">
  <h3 id="predict" class="eyebrow">{t(isReview ? 'learn.review.question' : 'learn.predict')}</h3>
  <p id="question"><Prose text={prediction.question} inline /></p>
  <div class="options" role="group" aria-labelledby="question">
    {#each prediction.options as { value, label } (value)}
      {const isAnswer = $derived(revealed && prediction.answer.includes(value))}
      <button
        class={{ answer: isAnswer }}
        aria-pressed={chosen.includes(value)}
        disabled={revealed}
        onclick={() => toggle(value)}
      >
        {#if isAnswer}<Check size={13} strokeWidth={3} role="img" aria-label={t('learn.isAnswer')} />{/if}
        <span><Prose text={label} inline /></span>
      </button>
    {/each}
  </div>
  {#if revealed}
    <p class={['small', isRight ? 'good' : 'muted']}>
      {t(
        chosen.length === 0
          ? 'learn.unanswered'
          : `${isReview ? 'learn.review' : 'learn'}.${isRight ? 'right' : 'wrong'}`,
      )}
    </p>
  {:else if prediction.several || (chosen.length > 0 && !isReview)}
    <p class="small muted">{t(prediction.several ? 'learn.chooseSeveral' : 'learn.predicted')}</p>
  {/if}
</section>

<style>
  .options {
    display: flex;
    flex-wrap: wrap;
    gap: 5px;
  }
  button {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    min-width: 36px;
    padding: 3px 10px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
    font-size: 12.5px;
    justify-content: center;
    text-align: left;
  }
  button :global(code) {
    padding: 0;
    background: none;
  }
  button:enabled:hover {
    border-color: var(--info);
  }
  button:disabled {
    cursor: default;
  }
  button[aria-pressed='true'] {
    border-color: var(--info);
    background: var(--info-soft);
    box-shadow: inset 0 0 0 1px var(--info);
    color: var(--info);
  }
  button.answer {
    --info: var(--good);
    border-color: var(--good);
    background: var(--good-soft);
    color: var(--good);
  }
</style>
