<script lang="ts">
  import type { Snippet } from 'svelte';
  import { api, href, reasonOf, resource, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, EmptyState, Notice } from '../ui/index.ts';
  import { loadCourse } from './course.ts';

  interface Props {
    lesson: string;
    children: Snippet;
  }

  const { lesson, children }: Props = $props();

  const course = resource(loadCourse);
  const wanted = $derived(course.value?.find(({ id }) => id === lesson)?.plugin);
  // Reading the status makes them load again after a change, made here or elsewhere.
  const plugins = resource(async () => (wanted && session.status.version ? await api('GET /warren/plugins') : []));
  const plugin = $derived(plugins.value?.find(({ name }) => name === wanted));
  let failure = $state<string>();

  async function turnOn(name: string): Promise<void> {
    try {
      await api('PUT /warren/plugins', { body: { enable: [name] } });
      await session.refresh();
    } catch (error) {
      failure = reasonOf(error);
    }
  }
</script>

{#if plugin?.state === 'off'}
  {const values = $derived({ title: plugin.title, name: plugin.name, port: plugin.listeners[0]?.port })}
  <EmptyState
    title={t('learn.plugin.title', values)}
    body={t(session.isAdministrator ? 'learn.plugin.body' : 'learn.plugin.askFor', values)}
  >
    {#if session.isAdministrator}
      <Button variant="primary" onclick={() => turnOn(values.name)}>{t('learn.plugin.turnOn', values)}</Button>
    {/if}
    {#if failure}<Button href={href(['settings'])}>{t('learn.plugin.settings')}</Button>{/if}
    <Button href={href(['learn'])}>{t('learn.course')}</Button>
    {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
  </EmptyState>
{:else if plugin || plugins.error || course.error || (course.value && !wanted)}
  {@render children()}
{:else}
  <EmptyState title={t('ui.loading')} />
{/if}
