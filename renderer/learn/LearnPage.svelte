<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { CHAPTERS } from '#tutorials/contract';
  import { api, resource, route } from '../api/index.ts';
  import { preferences } from '../i18n/index.ts';
  import CourseMap from './CourseMap.svelte';
  import LessonPage from './LessonPage.svelte';
  import ReviewPage from './ReviewPage.svelte';

  const { workbench }: Pick<ComponentProps<typeof LessonPage>, 'workbench'> = $props();

  const lesson = $derived(route.segments[0] === 'learn' ? route.segments[1] : undefined);
  const reviewed = $derived(CHAPTERS.find((chapter) => chapter === route.query.get('review')));
  const glossary = resource(() => api('GET /warren/glossary', { query: { language: preferences.activeLanguage } }));
</script>

{#if lesson}
  {#key lesson}<LessonPage id={lesson} glossary={glossary.value ?? []} {workbench} />{/key}
{:else if reviewed}
  {#key reviewed}<ReviewPage chapter={reviewed} glossary={glossary.value ?? []} />{/key}
{:else}
  <CourseMap glossary={glossary.value ?? []} />
{/if}
