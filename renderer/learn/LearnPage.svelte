<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { CHAPTERS } from '#tutorials/contract';
  import { api, resource, route } from '../api/index.ts';
  import { preferences } from '../i18n/index.ts';
  import CourseMap from './CourseMap.svelte';
  import ExamPage from './exams/ExamPage.svelte';
  import LessonPage from './LessonPage.svelte';
  import PluginGate from './PluginGate.svelte';
  import ReviewPage from './ReviewPage.svelte';

  type Props = Pick<ComponentProps<typeof LessonPage>, 'workbench'> & Pick<ComponentProps<typeof ExamPage>, 'canvas'>;

  const { workbench, canvas }: Props = $props();

  const lesson = $derived(route.segments[0] === 'learn' ? route.segments[1] : undefined);
  const reviewed = $derived(CHAPTERS.find((chapter) => chapter === route.query.get('review')));
  const exam = $derived(lesson === 'exams' ? route.segments[2] : undefined);
  const glossary = resource(() => api('GET /warren/glossary', { query: { language: preferences.activeLanguage } }));
</script>

{#if exam}
  {#key exam}<ExamPage id={exam} glossary={glossary.value ?? []} {canvas} />{/key}
{:else if lesson}
  {#key lesson}<PluginGate {lesson}>
      <LessonPage id={lesson} glossary={glossary.value ?? []} {workbench} />
    </PluginGate>{/key}
{:else if reviewed}
  {#key reviewed}<ReviewPage chapter={reviewed} glossary={glossary.value ?? []} />{/key}
{:else}
  <CourseMap glossary={glossary.value ?? []} />
{/if}
