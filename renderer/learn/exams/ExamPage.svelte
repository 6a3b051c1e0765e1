<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import Workflow from '@lucide/svelte/icons/workflow';
  import { untrack, type Snippet } from 'svelte';
  import type { GlossaryTerm } from '#tutorials/contract';
  import { api, href, resource } from '../../api/index.ts';
  import { providePlainView } from '../../canvas/plain-view.ts';
  import { preferences, t } from '../../i18n/index.ts';
  import { Button, EmptyState, Notice, Rich } from '../../ui/index.ts';
  import LazyEditor from '../editor/LazyEditor.svelte';
  import Prose from '../Prose.svelte';
  import { ExamEditor } from './exam-editor.svelte.ts';
  import ExamVerdict from './ExamVerdict.svelte';

  interface Props {
    id: string;
    glossary: readonly GlossaryTerm[];
    /** Draws a vhost, with no drawer. */
    canvas: Snippet<[vhost: string]>;
  }

  const { id, glossary, canvas }: Props = $props();

  const exam = resource(async () => {
    const language = preferences.activeLanguage;
    const [view, { main, files }] = await Promise.all([
      api('GET /warren/exams/:id', { id, query: { language } }),
      api('GET /warren/exams/:id/project', { id, query: { language, client: 'amqplib' } }),
    ]);
    return { ...view, starter: files.find(({ path }) => path === main)?.text ?? '' };
  });
  const editor = new ExamEditor(
    untrack(() => id),
    () => exam.value?.starter ?? '',
  );

  providePlainView(() => true);
  $effect(() => () => void editor.stop());
</script>

{#if exam.value}
  <div class="exam">
    <section class="stack brief" aria-labelledby="exam-title">
      <header class="stack tight">
        <a class="row small muted" href={href(['learn'])} title={t('learn.course')}>
          <ChevronLeft size={14} aria-hidden="true" />{t('exams.title')}
        </a>
        <h1 id="exam-title">{exam.value.title}</h1>
      </header>
      <Prose text={exam.value.brief} {glossary} />
      <div role="status">
        {#if editor.attempt?.verdict}
          <ExamVerdict verdict={editor.attempt.verdict} />
        {:else if editor.isBusy}
          <Notice tone="info">{t('exams.judging')}</Notice>
        {/if}
      </div>
      <p class="small muted elsewhere"><Rich key="exams.elsewhere" values={{ id }} /></p>
    </section>
    <div class="canvas">
      {#if editor.attempt}
        {@render canvas(editor.attempt.vhost)}
      {:else if !editor.isBusy}
        <EmptyState icon={Workflow} title={t('exams.idle.title')} body={t('exams.idle.body')} />
      {/if}
    </div>
    <div class="editor"><LazyEditor model={editor} /></div>
  </div>
{:else if exam.error}
  <EmptyState title={t('exams.unavailable')} body={exam.error}>
    <Button href={href(['learn'])}>{t('learn.course')}</Button>
  </EmptyState>
{:else}
  <EmptyState title={t('ui.loading')} />
{/if}

<style>
  .exam {
    display: grid;
    grid-template: minmax(0, 1fr) minmax(0, 1fr) / clamp(330px, 26vw, 400px) minmax(0, 1fr);
    height: 100%;
  }
  .brief {
    grid-row: span 2;
    gap: 10px;
    padding: 12px 16px 14px;
    border-right: 1px solid var(--border);
    background: var(--surface);
    overflow: auto;
  }
  header {
    gap: 2px;
  }
  header a {
    gap: 2px;
    align-self: start;
    margin-left: -4px;
    text-decoration: none;
  }
  .elsewhere {
    margin-top: auto;
  }
  .canvas {
    display: flex;
  }
  .editor {
    border-top: 1px solid var(--border);
  }
</style>
