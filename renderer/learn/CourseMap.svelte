<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Check from '@lucide/svelte/icons/check';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import Send from '@lucide/svelte/icons/send';
  import { CHAPTERS, type GlossaryTerm } from '#tutorials/contract';
  import { href, resource } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Notice } from '../ui/index.ts';
  import { AUTOSTART, isFinished, loadCourse, reviewHref } from './course.ts';
  import ExamList from './exams/ExamList.svelte';
  import Prose from './Prose.svelte';

  interface Props {
    glossary: readonly GlossaryTerm[];
  }

  const { glossary }: Props = $props();

  const course = resource(loadCourse);
  const lessons = $derived(course.value ?? []);
  const finished = $derived(lessons.filter(isFinished).length);
  const unfinished = $derived(lessons.filter((lesson) => !isFinished(lesson)));
  /** A lesson whose steps have all been solved or shown comes up again only after the others. */
  const unseen = $derived(unfinished.filter((lesson) => lesson.stepsDone + lesson.stepsShown < lesson.stepCount));
  const upNext = $derived(
    unseen.find(({ stepsDone, stepsShown }) => stepsDone + stepsShown > 0) ?? unseen[0] ?? unfinished[0],
  );
  const isNew = $derived(lessons.every(({ stepsDone, stepsShown }) => stepsDone + stepsShown === 0));
</script>

<div class="page">
  <div class="map stack">
    <header class="card">
      <div class="stack grow">
        <h1>{t('learn.title')}</h1>
        <p class="muted">{t('learn.intro')}</p>
        {#if upNext}
          <div class="row">
            {#if isNew}
              <Button variant="primary" icon={Send} href={href(['learn', upNext.id], { [AUTOSTART]: 1 })}>
                {t('learn.first')}
              </Button>
            {:else}
              <Button variant="primary" icon={ArrowRight} href={href(['learn', upNext.id])}>
                {t('learn.resume', { title: upNext.title })}
              </Button>
            {/if}
          </div>
        {/if}
      </div>
      {#if lessons.length > 0}
        <div
          class="ring"
          style:--share="{(100 * finished) / lessons.length}%"
          role="img"
          aria-label={t('learn.progress', { done: finished, total: lessons.length })}
        >
          <span class="numeric"><strong>{finished}</strong><span class="muted">/{lessons.length}</span></span>
        </div>
      {/if}
    </header>

    {#if course.error}<Notice tone="bad">{course.error}</Notice>{/if}

    {#each lessons.length > 0 ? CHAPTERS : [] as chapter (chapter)}
      {const members = $derived(lessons.filter((lesson) => lesson.chapter === chapter))}
      {const missed = $derived(members.reduce((sum, lesson) => sum + lesson.missed, 0))}
      <section class="stack" aria-labelledby="chapter-{chapter}">
        <div class="row wrap heading">
          <h2 id="chapter-{chapter}">{t(`learn.chapters.${chapter}.title`)}</h2>
          <p class="muted">{t(`learn.chapters.${chapter}.about`)}</p>
        </div>
        <ol class="plain-list lessons">
          {#each members as lesson (lesson.id)}
            <li>
              <a
                class={['card lesson', { finished: isFinished(lesson), next: lesson === upNext }]}
                href={href(['learn', lesson.id])}
              >
                <span class="row">
                  <span class="number numeric" aria-hidden="true">
                    {#if isFinished(lesson)}<Check size={13} strokeWidth={3} />{:else}{lessons.indexOf(lesson) + 1}{/if}
                  </span>
                  <strong>{lesson.title}</strong>
                </span>
                <span class="muted grow"><Prose text={lesson.summary} inline /></span>
                <span class="row small muted">
                  <span class="grow">{t('learn.minutes', { minutes: lesson.minutes })}</span>
                  {#if isFinished(lesson)}
                    <span class="good">{t('learn.finished')}</span>
                  {:else if lesson.stepsDone + lesson.stepsShown > 0}
                    {t('learn.stepsDone', { done: lesson.stepsDone, total: lesson.stepCount })}
                    {#if lesson.stepsShown > 0}· {t('learn.stepsShown', { shown: lesson.stepsShown })}{/if}
                  {/if}
                </span>
              </a>
            </li>
          {/each}
          {#if missed > 0}
            <li>
              <a class="card lesson" href={reviewHref(chapter)}>
                <span class="row">
                  <span class="number" aria-hidden="true"><RotateCcw size={13} /></span>
                  <strong>{t('learn.review.start')}</strong>
                </span>
                <span class="muted">{t('learn.review.waiting', { number: missed })}</span>
              </a>
            </li>
          {/if}
        </ol>
      </section>
    {/each}

    {#if lessons.length > 0}
      <ExamList />
      <section class="stack" aria-labelledby="glossary">
        <h2 id="glossary">{t('learn.glossary')}</h2>
        <dl class="card glossary">
          {#each glossary as { id, term, definition } (id)}
            <div>
              <dt>{term}</dt>
              <dd class="muted"><Prose text={definition} inline /></dd>
            </div>
          {/each}
        </dl>
      </section>
    {/if}
  </div>
</div>

<style>
  .map {
    gap: 24px;
    width: 100%;
    max-width: 1180px;
    margin: 0 auto;
  }
  header {
    display: flex;
    align-items: center;
    gap: 24px;
    padding: 24px 28px;
    background: linear-gradient(110deg, var(--accent-soft), var(--surface) 70%);
  }
  h1 {
    font-size: 26px;
  }
  .ring {
    display: grid;
    flex: none;
    width: 96px;
    height: 96px;
    border: 8px solid transparent;
    border-radius: 50%;
    background:
      linear-gradient(var(--surface) 0 0) padding-box,
      conic-gradient(var(--good) var(--share), var(--border) 0) border-box;
    place-content: center;
  }
  .ring strong {
    font-size: 24px;
  }
  .heading {
    align-items: baseline;
    gap: 2px 12px;
  }
  .lessons {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(205px, 1fr));
    gap: 12px;
  }
  .lesson {
    display: flex;
    flex-direction: column;
    gap: 8px;
    height: 100%;
    color: inherit;
    text-decoration: none;
    transition: border-color 120ms;
  }
  .lesson:hover,
  .lesson.next {
    border-color: var(--accent-line);
  }
  .number {
    display: grid;
    flex: none;
    width: 22px;
    height: 22px;
    border-radius: 50%;
    background: var(--sunken);
    color: var(--muted);
    font-size: 11.5px;
    font-weight: 650;
    place-content: center;
  }
  .next .number {
    background: var(--accent);
    color: var(--on-accent);
  }
  .finished .number {
    background: var(--good-soft);
    color: var(--good);
  }
  .glossary {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(260px, 1fr));
    gap: 14px 24px;
    padding: 20px;
  }
  dt {
    font-weight: 600;
  }
</style>
