<script lang="ts">
  import type { WireFrame } from '#broker/contract';
  import { formatTime, t } from '../i18n/index.ts';

  interface Props {
    frames: WireFrame[];
    selected: WireFrame | undefined;
    onselect: (frame: WireFrame) => void;
  }

  const { frames, selected, onselect }: Props = $props();

  function isRefusal({ name, fields }: WireFrame): boolean {
    return (
      name === 'unknown' ||
      fields.some((field) => field.name === 'error' || (field.name === 'reply-code' && Number(field.value) > 200))
    );
  }

  /** The list is one tab stop, and the arrow keys move within it. */
  function step(event: KeyboardEvent, position: number): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = move && frames[position + move];
    if (!next) return;
    event.preventDefault();
    onselect(next);
    (event.target as HTMLElement).closest('ol')?.querySelectorAll('button')[position + move]?.focus();
  }
</script>

<div class="line heading eyebrow" aria-hidden="true">
  <span></span>
  <span class="ends"><span>{t('wire.client')}</span><span>{t('wire.broker')}</span></span>
  <span class="channel">{t('wire.channel')}</span>
</div>
<ol class="plain-list" aria-label={t('wire.frames')}>
  {#each frames as frame, position (frame.index)}
    {const isSelected = $derived(frame.index === selected?.index)}
    <li>
      {#if frame.afterGap}<p class="small warn gap">{t('wire.gap')}</p>{/if}
      <button
        type="button"
        class="line mono"
        aria-current={isSelected}
        tabindex={isSelected ? 0 : -1}
        onclick={() => onselect(frame)}
        onkeydown={(event) => step(event, position)}
      >
        <time class="muted">{formatTime(frame.at).slice(3)}</time>
        <span class={['arrow', frame.from, isRefusal(frame) && 'refusal']}>
          {frame.name} <span class="visually-hidden">{t(`wire.from.${frame.from}`)}</span>
        </span>
        <span class="muted channel">{frame.channel}</span>
      </button>
    </li>
  {/each}
</ol>

<style>
  .line {
    display: grid;
    grid-template-columns: 66px minmax(0, 1fr) 58px;
    gap: 6px;
    width: 100%;
    padding: 0 8px;
    border: 0;
    background: none;
    font-size: 11px;
  }
  .heading {
    position: sticky;
    z-index: 1;
    top: 0;
    background: var(--surface);
  }
  .ends {
    display: flex;
    justify-content: space-between;
  }
  button {
    position: relative;
    outline-offset: -2px;
  }
  button:hover {
    background: var(--sunken);
  }
  button[aria-current='true'] {
    background: var(--accent-soft);
  }
  time,
  button .channel {
    align-self: center;
  }
  .channel,
  .gap {
    text-align: center;
  }
  .arrow {
    position: relative;
    height: 25px;
    border-inline: 2px solid var(--border-strong);
    color: var(--info);
    white-space: nowrap;
  }
  .arrow::before {
    position: absolute;
    inset: auto 2px 5px;
    border-top: 1px solid;
    content: '';
  }
  .arrow::after {
    position: absolute;
    bottom: 2px;
    width: 7px;
    height: 7px;
    background: currentcolor;
    content: '';
  }
  .client::after {
    right: 0;
    clip-path: polygon(0 0, 100% 50%, 0 100%);
  }
  .broker {
    color: var(--good);
  }
  .broker::after {
    left: 0;
    clip-path: polygon(100% 0, 0 50%, 100% 100%);
  }
  .refusal {
    color: var(--bad);
    font-weight: 700;
  }
</style>
