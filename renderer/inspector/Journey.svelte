<script lang="ts">
  import { protocolTitle, type MessageDetail } from '#broker/contract';
  import { describeMessageEvent } from '../canvas/event-text.ts';
  import EventText from '../canvas/EventText.svelte';
  import { formatDuration, formatNumber, formatTime, t } from '../i18n/index.ts';
  import { Badge } from '../ui/index.ts';
  import CrossingChanges from './CrossingChanges.svelte';

  interface Props {
    message: MessageDetail;
  }

  const { message }: Props = $props();

  // Someone who uses AMQP 0-9-1 alone need not be told so at every step.
  const namesProtocols = $derived(message.journey.some(({ protocol }) => protocol && protocol !== 'AMQP 0-9-1'));
</script>

<ol class="plain-list">
  {#each message.journey as step, index (index)}
    {const description = $derived(describeMessageEvent(step))}
    <li style:--tone="var(--{description.tone}, var(--edge))">
      <div class="row">
        <strong class="grow">{description.verb}</strong>
        {#if namesProtocols && step.protocol}<Badge>{protocolTitle(step.protocol)}</Badge>{/if}
        <time class="small muted numeric" title={formatTime(step.at)}>
          {index === 0 ? formatTime(step.at) : `+${formatDuration(step.at - message.at)}`}
        </time>
      </div>
      <p class="small"><EventText {description} /></p>
      {#if step.changes}
        <CrossingChanges changes={step.changes} omittedChanges={step.omittedChanges} />
      {:else if namesProtocols && step.protocol}
        <p class="small muted">{t('inspector.crossing.unknown')}</p>
      {/if}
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
