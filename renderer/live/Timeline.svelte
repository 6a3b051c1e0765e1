<script lang="ts">
  import type { FeedEvent } from '#broker/contract';
  import { untrack } from 'svelte';
  import { describeEvent } from '../canvas/event-text.ts';
  import EventText from '../canvas/EventText.svelte';
  import { usePlainView } from '../canvas/plain-view.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { formatTime, t } from '../i18n/index.ts';
  import { MessageChip } from '../ui/index.ts';
  import Scrubber from './Scrubber.svelte';

  const canvas = useCanvas();
  const isPlain = usePlainView();
  const { feed, rewind } = canvas;

  const MOST_ROWS = 120;
  /** Nobody reads faster than this, and each row costs a layout. */
  const UPDATE_MS = 200;
  const QUIET_MS = 700;
  const ROW_HEIGHT = 26;

  let rows = $state.raw<FeedEvent[]>([]);
  /** Rows hold still for someone who has scrolled down to read them. */
  let isScrolled = $state(false);
  let list = $state<HTMLElement>();
  let height = $state(0);
  let timer: number | undefined;
  let quietTimer: number | undefined;
  let isStale = false;

  function nameOf(client: string): string | undefined {
    return feed.state?.clients.get(client)?.name;
  }

  /** Finds the events that have a row, latest first. */
  function latest(most: number): FeedEvent[] {
    const events = rewind.past?.events ?? feed.history?.events ?? [];
    const found: FeedEvent[] = [];
    for (let index = (rewind.past ? rewind.position : events.length) - 1; index >= 0 && found.length < most; index--) {
      const event = events[index];
      if (event && ('message' in event || describeEvent(event, nameOf))) found.push(event);
    }
    return found;
  }

  /** While events pour in, only the rows in view are made; the rest follow once it is quiet. */
  function update(isQuiet: boolean): void {
    if (document.hidden || (isScrolled && !rewind.past)) return;
    const found = latest(MOST_ROWS);
    const inView = Math.ceil(height / ROW_HEIGHT) + 1;
    const added = rows[0] ? found.indexOf(rows[0]) : -1;
    const made = added >= 0 && added <= inView ? added + rows.length : 0;
    rows = isQuiet ? found : found.slice(0, Math.max(inView, made));
  }

  function notice(): void {
    isStale = true;
    if (timer !== undefined) return;
    update(false);
    isStale = false;
    clearTimeout(quietTimer);
    quietTimer = window.setTimeout(() => update(true), QUIET_MS);
    timer = window.setTimeout(() => {
      timer = undefined;
      if (isStale) notice();
    }, UPDATE_MS);
  }

  function scrolled({ currentTarget }: { currentTarget: HTMLElement }): void {
    isScrolled = currentTarget.scrollTop > 0;
    if (!isScrolled) notice();
  }

  const moment = $derived(rewind.past ? rewind.position : feed.state);
  $effect(() => {
    if (moment !== undefined && height > 0) untrack(notice);
  });
  $effect(() => () => [timer, quietTimer].forEach(clearTimeout));
</script>

<svelte:document onvisibilitychange={notice} />

<div class="timeline">
  {#if !isPlain()}
    <Scrubber onresume={isScrolled ? () => list?.scrollTo({ top: 0 }) : undefined} />{/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take the keyboard) -->
  <ol
    class="plain-list"
    bind:this={list}
    bind:clientHeight={height}
    aria-label={t('live.timeline.title')}
    tabindex="0"
    onscroll={scrolled}
  >
    {#each rows as event (event.seq)}
      {const description = $derived(describeEvent(event, (client) => untrack(() => nameOf(client))))}
      {#if description}
        <li
          class={{ selected: 'message' in event && canvas.selection?.id === event.message }}
          style:height="{ROW_HEIGHT}px"
        >
          <time class="mono muted">{formatTime(event.at)}</time>
          <span class="chip">
            {#if 'message' in event}<MessageChip
                number={event.message}
                onclick={() => canvas.show({ kind: 'message', id: event.message })}
              />{/if}
          </span>
          <strong style:color="var(--{description.tone}, var(--text))">{description.verb}</strong>
          <span class="truncate"><EventText {description} /></span>
        </li>
      {/if}
    {:else}
      <li class="muted nothing">{t('live.timeline.empty')}</li>
    {/each}
    {#if rows.length === MOST_ROWS}<li class="muted" style:height="{ROW_HEIGHT}px">
        {t('live.timeline.earlier', { rows: MOST_ROWS })}
      </li>{/if}
  </ol>
</div>

<style>
  .timeline {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  ol {
    flex: 1;
    overflow: auto;
    overflow-anchor: none;
    contain: strict;
    font-size: 12.5px;
    outline-offset: -2px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 0 14px;
    border-bottom: 1px solid var(--sunken);
  }
  .selected {
    background: var(--accent-soft);
  }
  .chip {
    display: flex;
    flex: none;
    min-width: 26px;
  }
  strong {
    flex: none;
    width: 88px;
    font-weight: 600;
    white-space: nowrap;
  }
  .nothing {
    justify-content: center;
    height: 100%;
    border: 0;
  }
</style>
