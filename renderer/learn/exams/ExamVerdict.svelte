<script lang="ts">
  import type { ExamVerdict } from '#tutorials/contract';
  import { href } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';

  const { verdict }: { verdict: ExamVerdict } = $props();
</script>

<section
  class={['stack verdict', { passed: verdict.passed }]}
  aria-labelledby="verdict"
  {@attach (element) => element.scrollIntoView({ block: 'nearest' })}
>
  <h2 id="verdict" class="eyebrow">{t(verdict.passed ? 'exams.passed' : 'exams.failed')}</h2>
  <p class="story">{t('exams.story', { story: verdict.story })}</p>
  {#if verdict.steps.length > 0}
    <ol>
      {#each verdict.steps as step, index (index)}<li>{step}</li>{/each}
    </ol>
  {/if}
  {#each verdict.notes as note, index (index)}<p class="small">{note}</p>{/each}
  {#if verdict.advice}<p>{verdict.advice}</p>{/if}
  {#if !verdict.passed}
    <a href={href(['learn', verdict.lesson.id])}>{t('exams.lesson', { title: verdict.lesson.title })}</a>
  {/if}
</section>

<style>
  .verdict {
    gap: 6px;
    padding: 11px 12px;
    border-radius: var(--radius-large);
    background: var(--bad-soft);
    overflow-wrap: anywhere;
    scroll-margin: 12px;
  }
  .eyebrow {
    color: var(--bad);
  }
  .passed {
    background: var(--good-soft);
  }
  .passed .eyebrow {
    color: var(--good);
  }
  .story {
    font-weight: 580;
  }
  .story::first-letter {
    text-transform: uppercase;
  }
  ol {
    margin: 0;
    padding-left: 22px;
    font-size: 12.5px;
  }
</style>
