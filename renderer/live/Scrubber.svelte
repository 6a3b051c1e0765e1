<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { formatTime, t } from '../i18n/index.ts';
  import { Button } from '../ui/index.ts';

  interface Props {
    /** While the list stands still for its reader, this is the way back to the newest rows. */
    onresume: (() => void) | undefined;
  }

  const { onresume }: Props = $props();
  const { feed, rewind } = useCanvas();

  const length = $derived(rewind.past?.events.length ?? (feed.state && feed.history?.events.length) ?? 0);
  const moment = $derived(
    rewind.past && formatTime(rewind.past.events[rewind.position - 1]?.at ?? rewind.past.base.at),
  );
</script>

<div class="row scrubber">
  <Button
    variant="ghost"
    size="small"
    icon={rewind.isPlaying ? Pause : Play}
    disabled={length === 0}
    onclick={() => (rewind.isPlaying ? rewind.hold() : rewind.play())}
  >
    {t(rewind.isPlaying ? 'live.rewind.hold' : 'live.rewind.play')}
  </Button>
  <input
    class="grow"
    type="range"
    style:--done="{rewind.past ? (100 * rewind.position) / length : 100}%"
    min="0"
    max={Math.max(1, length)}
    value={rewind.past ? rewind.position : Math.max(1, length)}
    disabled={length === 0}
    aria-label={t('live.rewind.position')}
    aria-valuetext={moment ?? t('live.rewind.live')}
    oninput={(event) => rewind.seek(event.currentTarget.valueAsNumber)}
  />
  {#if moment}
    <span class="mono small muted">{moment}</span>
    <Button size="small" variant="primary" onclick={() => rewind.goLive()}>{t('live.rewind.goLive')}</Button>
  {:else if onresume}
    <strong class="small warn" role="status">{t('live.timeline.held')}</strong>
    <Button size="small" variant="primary" onclick={onresume}>{t('live.timeline.newest')}</Button>
  {:else}
    <strong class="small good">● {t('live.rewind.live')}</strong>
  {/if}
</div>

<style>
  .scrubber {
    flex: none;
    height: 32px;
    padding: 0 14px 0 6px;
    border-bottom: 1px solid var(--border);
  }
  input {
    height: 20px;
    background: linear-gradient(to right, var(--accent-line) var(--done), var(--border) var(--done)) center / 100% 3px
      no-repeat;
    appearance: none;
    cursor: pointer;
  }
  input:disabled {
    --done: 0% !important;
  }
  input::-webkit-slider-thumb {
    width: 12px;
    height: 12px;
    border: 2px solid var(--accent-line);
    border-radius: 50%;
    background: var(--surface);
    appearance: none;
  }
  input::-moz-range-thumb {
    width: 9px;
    height: 9px;
    border: 2px solid var(--accent-line);
    border-radius: 50%;
    background: var(--surface);
  }
</style>
