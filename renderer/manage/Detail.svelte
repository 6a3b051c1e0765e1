<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import type { Query } from '../api/http.ts';
  import { t } from '../i18n/index.ts';
  import { Button, EmptyState, Notice } from '../ui/index.ts';
  import { manageHref } from './links.ts';
  import { find, live } from './live-data.svelte.ts';
  import type { Section } from './sections.ts';

  /** The frame of one object's page: it keeps the object current, and says so when it has gone. */
  interface Props {
    section: Section;
    /** Below `/api`. */
    path: string;
    query?: Query;
    title: (item: Item) => string;
    actions?: Snippet<[Item]>;
    children: Snippet<[Item]>;
  }

  const { section, path, query, title, actions, children }: Props = $props();

  const item = live(() => find<Item>(path, query));
</script>

{#if item.error}<Notice tone="bad">{item.error}</Notice>{/if}
{#if item.value === null}
  <EmptyState title={t('manage.gone.title')} body={t('manage.gone.body')}>
    <Button href={manageHref(section)}>{t('manage.gone.back')}</Button>
  </EmptyState>
{:else if item.value !== undefined}
  <header class="row wrap">
    <div class="grow">
      <a class="small" href={manageHref(section)}>{t(`manage.section.${section}`)}</a>
      <h1>{title(item.value)}</h1>
    </div>
    {@render actions?.(item.value)}
  </header>
  {@render children(item.value)}
{/if}

<style>
  header {
    align-items: end;
  }
  h1 {
    overflow-wrap: anywhere;
  }
</style>
