<script lang="ts">
  import type { FeedEvent } from '#broker/contract';
  import { untrack } from 'svelte';
  import { formatTime, t } from '../i18n/index.ts';
  import { MessageChip } from '../ui/index.ts';
  import { useBench } from './bench.svelte.ts';
  import { tellEvent } from './event-text.ts';
  import Scrubber from './Scrubber.svelte';
  import Told from './Told.svelte';

  const bench = useBench();
  const { feed, replay } = bench;

  const MOST_ROWS = 120;
  /** Nobody reads faster than this, and each row costs a layout. */
  const UPDATE_MS = 250;
  const ROW_HEIGHT = 26;

  let rows = $state.raw<FeedEvent[]>([]);
  let list = $state<HTMLElement>();
  let timer: number | undefined;
  let isStale = false;

  function nameOf(client: string): string | undefined {
    return feed.state?.clients.get(client)?.name;
  }

  /** While events pour in, only the rows in view are made; the rest follow once it is quiet. */
  function update(isBusy: boolean): void {
    const events = replay.past?.events ?? feed.history?.events ?? [];
    const isReading = !replay.past && (list?.scrollTop ?? 0) > 0;
    const most = isBusy ? Math.ceil((list?.clientHeight ?? 0) / ROW_HEIGHT) + 2 : MOST_ROWS;
    const found: FeedEvent[] = [];
    for (let index = (replay.past ? replay.position : events.length) - 1; index >= 0 && found.length < most; index--) {
      const event = events[index];
      if (event && ('message' in event || tellEvent(event, nameOf))) found.push(event);
    }
    if (!isReading && !document.hidden) rows = found;
    isStale = false;
    timer = isBusy ? window.setTimeout(() => update(isStale), UPDATE_MS) : undefined;
  }

  function notice(): void {
    if (timer === undefined) update(true);
    else isStale = true;
  }

  const moment = $derived(replay.past ? replay.position : feed.state);
  $effect(() => {
    if (moment !== undefined) untrack(notice);
  });
  $effect(() => () => clearTimeout(timer));
</script>

<svelte:document onvisibilitychange={notice} />

<div class="timeline">
  <Scrubber />
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take the keyboard) -->
  <ol class="plain-list" bind:this={list} aria-label={t('live.timeline.title')} tabindex="0" onscrollend={notice}>
    {#each rows as event (event.seq)}
      {const telling = $derived(tellEvent(event, (client) => untrack(() => nameOf(client))))}
      {#if telling}
        <li
          class={{ selected: 'message' in event && bench.selection?.id === event.message }}
          style:height="{ROW_HEIGHT}px"
        >
          <time class="mono muted">{formatTime(event.at)}</time>
          <span class="chip">
            {#if 'message' in event}<MessageChip
                number={event.message}
                onclick={() => bench.show({ kind: 'message', id: event.message })}
              />{/if}
          </span>
          <strong style:color="var(--{telling.tone}, var(--text))">{telling.verb}</strong>
          <span class="truncate"><Told {telling} /></span>
        </li>
      {/if}
    {:else}
      <li class="muted nothing">{t('live.timeline.empty')}</li>
    {/each}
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
