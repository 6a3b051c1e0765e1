<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { GlossaryTerm, Move } from '#tutorials/contract';
  import { api, href, resource, route, session } from '../api/index.ts';
  import { forgetEdits } from '../canvas/edits.svelte.ts';
  import { providePlainView } from '../canvas/plain-view.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { attempt, Button, EmptyState } from '../ui/index.ts';
  import { AUTOSTART } from './course.ts';
  import LazyEditor from './editor/LazyEditor.svelte';
  import { LessonEditor } from './editor/lesson-editor.svelte.ts';
  import { LessonClient } from './lesson-client.svelte.ts';
  import LessonPane from './LessonPane.svelte';

  interface Props {
    id: string;
    glossary: readonly GlossaryTerm[];
    workbench: Snippet<[vhost: string, onready: () => void, editor: { panel: Snippet; wantedBy: unknown }]>;
  }

  const { id, glossary, workbench }: Props = $props();

  const client = new LessonClient(untrack(() => id));
  const lesson = resource(() =>
    api('GET /warren/lessons/:id', { id, query: { language: preferences.activeLanguage } }),
  );
  const editor = new LessonEditor(
    untrack(() => id),
    client,
    () => lesson.value,
  );
  providePlainView(() => lesson.value?.isPlain === true || editor.writingStep !== undefined);
  const vhost = $derived(client.state?.vhost);
  const failure = $derived(client.state && lesson.value ? undefined : (lesson.error ?? client.error));

  $effect(() => untrack(() => client.follow()));
  $effect(() => () => void editor.stopAll());

  // The lesson may just have made its vhost, which the top bar should list.
  $effect(() => {
    if (vhost !== undefined) void untrack(() => session.refresh());
  });

  async function make(move: Move): Promise<void> {
    await editor.make(move);
    if (move.type === 'reset' && vhost !== undefined) forgetEdits(vhost);
  }

  function autostart(): void {
    if (!route.query.has(AUTOSTART)) return;
    location.replace(href(['learn', id]));
    const control = lesson.value?.steps.find((step) => step.id === client.state?.step)?.controls[0];
    if (control) void attempt(() => client.make({ type: 'press', control: control.id, values: {} }));
  }
</script>

{#snippet panel()}<LazyEditor model={editor} />{/snippet}

{#if failure}
  <EmptyState title={t('learn.unavailable')} body={failure}>
    <Button href={href(['learn'])}>{t('learn.course')}</Button>
  </EmptyState>
{:else if lesson.value && client.state}
  <div class="lesson">
    <LessonPane lesson={lesson.value} status={client.state} {glossary} onmove={make} />
    {@render workbench(client.state.vhost, autostart, { panel, wantedBy: editor.wantedBy })}
  </div>
{:else}
  <EmptyState title={t('ui.loading')} />
{/if}

<style>
  .lesson {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(330px, 26vw, 400px) minmax(0, 1fr);
    height: 100%;
  }
</style>
