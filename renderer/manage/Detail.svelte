<script lang="ts" generics="Answer, Item = Answer">
  import type { Snippet } from 'svelte';
  import { navigate, type Url } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, EmptyState, Notice } from '../ui/index.ts';
  import { manageHref } from './links.ts';
  import { find, live } from './live-data.svelte.ts';
  import type { Section } from './sections.ts';

  /** Frames one object's page. It keeps the object current, and says so when it has gone. */
  interface Props {
    section: Section;
    url: Url<Answer>;
    /** Finds the object in the answer, where that holds more than one. */
    pick?: (answer: Answer) => Item | undefined;
    title: (item: Item) => string;
    /** `leaveIf` goes back to the list once a deletion says that it was made. */
    actions?: Snippet<[item: Item, leaveIf: (isGone: Promise<boolean>) => Promise<void>]>;
    children: Snippet<[Item]>;
  }

  const { section, url, pick, title, actions, children }: Props = $props();

  const item = live(async () => {
    const answer = await find(url);
    return answer !== null && pick ? (pick(answer) ?? null) : (answer as Item | null);
  });

  async function leaveIf(isGone: Promise<boolean>): Promise<void> {
    if (await isGone) navigate(['manage', section]);
  }
</script>

{#if item.error}<Notice tone="bad">{item.error}</Notice>{/if}
{#if item.value === null}
  <EmptyState title={t('manage.gone.title')} body={t('manage.gone.body')}>
    <Button href={manageHref(section)}>{t('manage.gone.back')}</Button>
  </EmptyState>
{:else if item.value !== undefined}
  <header class="row wrap">
    <div class="grow title">
      <a class="small" href={manageHref(section)}>{t(`manage.section.${section}`)}</a>
      <h1 class="break-anywhere">{title(item.value)}</h1>
    </div>
    <div class="row wrap">{@render actions?.(item.value, leaveIf)}</div>
  </header>
  {@render children(item.value)}
{/if}

<style>
  header {
    align-items: end;
  }
  .title {
    flex-basis: auto;
  }
</style>
