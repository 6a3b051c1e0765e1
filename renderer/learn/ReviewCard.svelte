<script lang="ts">
  import type { GlossaryTerm, ReviewQuestion } from '#tutorials/contract';
  import { api, href } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button } from '../ui/index.ts';
  import Prediction from './Prediction.svelte';
  import Prose from './Prose.svelte';

  interface Props {
    question: ReviewQuestion;
    glossary: readonly GlossaryTerm[];
    /** The button that led here is gone, and the keyboard should go on from this question. */
    takesFocus: boolean;
    onnext: (choice: string[]) => void;
  }

  const { question, glossary, takesFocus, onnext }: Props = $props();

  let choice = $state.raw<string[]>([]);
  let isChecked = $state(false);

  async function proceed(): Promise<void> {
    if (isChecked) return onnext(choice);
    await api('POST /warren/reviews', { body: { lesson: question.lesson, step: question.step, choice } });
    isChecked = true;
  }

  function focus(element: HTMLElement): void {
    if (takesFocus) element.focus();
  }
</script>

<article class="card stack" tabindex="-1" {@attach focus}>
  <h2>{question.title}</h2>
  <Prose text={question.body} {glossary} />
  <Prediction
    prediction={question.prediction}
    choice={[]}
    revealed={isChecked}
    isReview
    onchoose={(next: string[]) => void (choice = next)}
  />
  <div role="status">
    {#if isChecked}<Prose text={question.outcome} {glossary} />{/if}
  </div>
  <div class="row">
    <a class="grow small" href={href(['learn', question.lesson])}>
      {t('learn.review.from', { title: question.lessonTitle })}
    </a>
    <Button variant="primary" disabled={choice.length === 0} onclick={proceed}>
      {t(isChecked ? 'learn.next' : 'learn.review.check')}
    </Button>
  </div>
</article>

<style>
  article {
    outline: none;
  }
</style>
