<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import { tick } from 'svelte';
  import type { GlossaryTerm, LessonView, Move, LessonStatus, StepView } from '#tutorials/contract';
  import { href, resource } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { attempt, Button } from '../ui/index.ts';
  import { loadCourse, reviewHref } from './course.ts';
  import Prose from './Prose.svelte';
  import StepPanel from './StepPanel.svelte';

  interface Props {
    lesson: LessonView;
    status: LessonStatus;
    glossary: readonly GlossaryTerm[];
    onmove: (move: Move) => Promise<void>;
  }

  const { lesson, status, glossary, onmove }: Props = $props();

  const course = resource(loadCourse);
  const siblings = $derived(course.value?.filter(({ chapter }) => chapter === lesson.chapter) ?? []);
  const nextLesson = $derived(course.value?.[course.value.findIndex(({ id }) => id === lesson.id) + 1]);

  const index = $derived(lesson.steps.findIndex(({ id }) => id === status.step));
  const step = $derived(lesson.steps[index]);
  const isLast = $derived(index === lesson.steps.length - 1);
  let showsRecap = $state(false);
  let body = $state<HTMLElement>();

  function markOf(id: string): 'step' | 'stepDone' | 'stepShown' {
    if (status.done.includes(id)) return 'stepDone';
    return status.shown.includes(id) ? 'stepShown' : 'step';
  }

  async function go(target: StepView | undefined): Promise<void> {
    showsRecap = target === undefined;
    if (target && target !== step) await onmove({ type: 'go', step: target.id });
    // The button that was pressed is now disabled or gone, and the keyboard should go on from the new step's top.
    await tick();
    body?.focus();
  }
</script>

<section class="pane" aria-label={t('learn.pane')}>
  <header class="stack tight">
    <a class="row small muted" href={href(['learn'])} title={t('learn.course')}>
      <ChevronLeft size={14} aria-hidden="true" />
      {siblings.length === 0
        ? t('learn.course')
        : t('learn.place', {
            chapter: t(`learn.chapters.${lesson.chapter}.title`),
            number: siblings.findIndex(({ id }) => id === lesson.id) + 1,
            total: siblings.length,
          })}
    </a>
    <h1>{lesson.title}</h1>
    <nav aria-label={t('learn.steps')}>
      {#each lesson.steps as each, place (each.id)}
        {const mark = $derived(markOf(each.id))}
        {const label = $derived(t(`learn.${mark}`, { number: place + 1, title: each.title }))}
        <button
          class={{ done: mark === 'stepDone', shown: mark === 'stepShown' }}
          aria-current={each === step && !showsRecap ? 'step' : undefined}
          aria-label={label}
          title={label}
          onclick={() => attempt(() => go(each))}
        ></button>
      {/each}
    </nav>
  </header>

  {#key showsRecap || status.step}
    <div class="stack body" tabindex="-1" bind:this={body}>
      {#if showsRecap}
        <h2>{t('learn.recap')}</h2>
        <Prose text={lesson.recap} {glossary} />
        {#if siblings.at(-1)?.id === lesson.id}
          <Button href={reviewHref(lesson.chapter)}>{t('learn.review.start')}</Button>
        {/if}
        {#if nextLesson}
          <Button variant="primary" href={href(['learn', nextLesson.id])}>
            {t('learn.nextLesson', { title: nextLesson.title })}
          </Button>
        {/if}
        <Button href={href(['learn'])}>{t('learn.course')}</Button>
      {:else if step}
        <StepPanel lesson={lesson.id} {step} {status} {glossary} {onmove} />
      {/if}
    </div>
  {/key}

  <footer class="row">
    <Button disabled={index === 0 && !showsRecap} onclick={() => go(showsRecap ? step : lesson.steps[index - 1])}>
      {t('learn.back')}
    </Button>
    {#if !showsRecap}
      <Button title={t('learn.resetHelp')} onclick={() => onmove({ type: 'reset' })}>{t('learn.reset')}</Button>
      <span class="grow"></span>
      <Button variant="primary" disabled={markOf(status.step) === 'step'} onclick={() => go(lesson.steps[index + 1])}>
        {t(isLast ? 'learn.finish' : 'learn.next')}
      </Button>
    {/if}
  </footer>
</section>

<style>
  .pane {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    border-right: 1px solid var(--border);
    background: var(--surface);
  }
  header {
    gap: 2px;
    padding: 12px 16px 0;
  }
  header a {
    gap: 2px;
    align-self: start;
    margin-left: -4px;
    text-decoration: none;
  }
  header a:hover {
    color: var(--accent);
  }
  nav {
    display: flex;
    gap: 4px;
  }
  nav button {
    flex: 1;
    height: 24px;
    padding: 10px 0;
    border: 0;
    border-radius: 2px / 12px;
    background: var(--border) content-box;
  }
  nav button.done {
    background-color: var(--good);
  }
  nav button.shown {
    background-image: repeating-linear-gradient(90deg, var(--muted) 0 4px, transparent 4px 8px);
  }
  nav button[aria-current] {
    padding: 8px 0;
  }
  nav button[aria-current]:not(.done) {
    background-color: var(--accent-line);
  }
  .body {
    position: relative;
    gap: 10px;
    padding: 2px 16px 14px;
    outline: none;
    overflow: auto;
    /* Shadows that show only while there is more to scroll to: the covers move with the content. */
    background:
      linear-gradient(var(--surface) 0 0) top / 100% 10px no-repeat local,
      linear-gradient(var(--surface) 0 0) bottom / 100% 10px no-repeat local,
      linear-gradient(var(--border), transparent) top / 100% 10px no-repeat,
      linear-gradient(transparent, var(--border-strong)) bottom / 100% 10px no-repeat;
  }
  .body > :global(*) {
    flex: none;
  }
  footer {
    padding: 10px 16px;
    border-top: 1px solid var(--border);
  }
</style>
