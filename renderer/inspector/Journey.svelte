<script lang="ts">
  import type { MessageDetail } from '#broker/contract';
  import { describeMessageEvent } from '../canvas/event-text.ts';
  import EventText from '../canvas/EventText.svelte';
  import { formatDuration, formatNumber, formatTime, t } from '../i18n/index.ts';

  interface Props {
    message: MessageDetail;
  }

  const { message }: Props = $props();
</script>

<ol class="plain-list">
  {#each message.journey as step, index (index)}
    {const description = $derived(describeMessageEvent(step))}
    <li style:--tone="var(--{description.tone}, var(--edge))">
      <div class="row">
        <strong class="grow">{description.verb}</strong>
        <time class="small muted numeric" title={formatTime(step.at)}>
          {index === 0 ? formatTime(step.at) : `+${formatDuration(step.at - message.at)}`}
        </time>
      </div>
      <p class="small"><EventText {description} /></p>
    </li>
  {/each}
</ol>
{#if message.omittedSteps > 0}<p class="small muted">
    {t('inspector.omittedSteps', { steps: formatNumber(message.omittedSteps) })}
  </p>{/if}

<style>
  li {
    position: relative;
    padding: 0 0 12px 20px;
    overflow-wrap: anywhere;
  }
  li::before {
    position: absolute;
    top: 5px;
    left: 0;
    width: 10px;
    height: 10px;
    border-radius: 50%;
    background: var(--tone);
    content: '';
  }
  li:not(:last-child)::after {
    position: absolute;
    top: 18px;
    bottom: -2px;
    left: 4px;
    width: 2px;
    background: var(--border);
    content: '';
  }
</style>
