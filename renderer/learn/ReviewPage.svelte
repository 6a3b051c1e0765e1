<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import { isRightChoice, type Chapter, type GlossaryTerm, type ReviewQuestion } from '#tutorials/contract';
  import { api, href, resource } from '../api/index.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { Button, Notice } from '../ui/index.ts';
  import { loadCourse } from './course.ts';
  import ReviewCard from './ReviewCard.svelte';

  interface Props {
    chapter: Chapter;
    glossary: readonly GlossaryTerm[];
  }

  const { chapter, glossary }: Props = $props();

  const review = resource(() =>
    api('GET /warren/reviews/:chapter', { chapter, query: { language: preferences.activeLanguage } }),
  );
  const course = resource(loadCourse);
  const nextLesson = $derived(course.value?.[course.value.findLastIndex((each) => each.chapter === chapter) + 1]);

  const keyOf = ({ lesson, step }: ReviewQuestion): string => `${lesson} ${step}`;
  /** Says, of each question that has been left behind on this visit, whether it was answered rightly. */
  let results = $state<Record<string, boolean>>({});
  const outcomes = $derived(Object.values(results));
  const open = $derived(review.value?.missed.filter((each) => !(keyOf(each) in results)) ?? []);
  const question = $derived(open[0]);
  const wrong = $derived(outcomes.filter((isRight) => !isRight).length);

  const ending = $derived.by(() => {
    if (outcomes.length > 0) return wrong > 0 ? 'someLeft' : 'cleared';
    return review.value?.answered ? 'noneMissed' : 'noneMade';
  });
</script>

<div class="page">
  <div class="review stack">
    <a class="row small muted" href={href(['learn'])}>
      <ChevronLeft size={14} aria-hidden="true" />{t('learn.course')}
    </a>
    <h1>{t('learn.review.of', { chapter: t(`learn.chapters.${chapter}.title`) })}</h1>
    {#if review.error}
      <Notice tone="bad">{review.error}</Notice>
    {:else if question}
      <p class="muted">
        {t('learn.review.place', { number: outcomes.length + 1, total: outcomes.length + open.length })}
      </p>
      {#key keyOf(question)}
        <ReviewCard
          {question}
          {glossary}
          takesFocus={outcomes.length > 0}
          onnext={(choice: string[]) => (results[keyOf(question)] = isRightChoice(choice, question.prediction.answer))}
        />
      {/key}
    {:else if review.value}
      <Notice tone={ending === 'cleared' || ending === 'noneMissed' ? 'good' : 'info'}>
        {t(`learn.review.${ending}`, { number: wrong })}
      </Notice>
      {#if nextLesson}
        <div class="row">
          <Button variant="primary" href={href(['learn', nextLesson.id])}>
            {t('learn.nextLesson', { title: nextLesson.title })}
          </Button>
        </div>
      {/if}
    {/if}
  </div>
</div>

<style>
  .review {
    width: 100%;
    max-width: 640px;
    margin: 0 auto;
  }
  a {
    gap: 2px;
    align-self: start;
    text-decoration: none;
  }
</style>
