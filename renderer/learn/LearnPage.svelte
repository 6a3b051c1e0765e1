<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { api, resource, route } from '../api/index.ts';
  import { preferences } from '../i18n/index.ts';
  import CourseMap from './CourseMap.svelte';
  import LessonPage from './LessonPage.svelte';

  const { workbench }: Pick<ComponentProps<typeof LessonPage>, 'workbench'> = $props();

  const lesson = $derived(route.segments[0] === 'learn' ? route.segments[1] : undefined);
  const glossary = resource(() => api('GET /warren/glossary', { query: { language: preferences.activeLanguage } }));
</script>

{#if lesson}
  {#key lesson}<LessonPage id={lesson} glossary={glossary.value ?? []} {workbench} />{/key}
{:else}
  <CourseMap glossary={glossary.value ?? []} />
{/if}
