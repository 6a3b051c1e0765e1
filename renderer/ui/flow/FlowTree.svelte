<script lang="ts">
  import { type FlowBranch, visitsOf } from '#broker/contract';
  import { formatDuration, t } from '../../i18n/index.ts';
  import { Badge, MessageChip } from '../index.ts';
  import { exchangeLabel, senderLabel } from '../topology/names.ts';
  import VisitFacts from './VisitFacts.svelte';

  interface Props {
    branches: FlowBranch[];
    current: number;
    start: number;
    seesAcks: boolean;
    onopen: (id: number) => void;
  }

  const { branches, current, start, seesAcks, onopen }: Props = $props();

  const parents = $derived(new Set(branches.map(({ message }) => message.parent)));
</script>

<ol class="plain-list">
  {#each branches as { message, continues } (message.id)}
    {const visits = $derived(visitsOf(message))}
    <li aria-current={message.id === current || undefined}>
      {#each continues as goesOn, level (level)}
        <span class={['rail', { goesOn, fork: level === continues.length - 1 }]}></span>
      {/each}
      <div class={['message', { isParent: parents.has(message.id) }]}>
        <div class="row">
          <MessageChip number={message.id} onclick={() => onopen(message.id)} />
          <strong class="mono truncate" title={message.routingKey}>{message.routingKey || t('inspector.noKey')}</strong>
          {#if message.link}
            {const reason = $derived(t(`flow.reasons.${message.link}`, { parent: message.parent }))}
            <Badge title={reason}>{t(`flow.links.${message.link}`)}</Badge>
            <span class="visually-hidden">{reason}</span>
          {/if}
        </div>
        <p class="small muted truncate sender">
          <span class="numeric">+{formatDuration(message.at - start)}</span> · {senderLabel(message.clientName)} → {exchangeLabel(
            message.exchange,
          )}
        </p>
      </div>
      <ul class="plain-list visits">
        {#each visits.length > 0 ? visits : [undefined] as visit, index (index)}
          {const place = $derived(
            visit ? [visit.place, visit.service].filter((name) => name !== null).join(' → ') : t('flow.undelivered'),
          )}
          <li class="row">
            <span class="grow truncate small" title={place}>{place}</span>
            <VisitFacts row={{ message, visit }} {seesAcks} />
          </li>
        {/each}
      </ul>
    </li>
  {/each}
</ol>

<style>
  ol > li {
    position: relative;
    display: flex;
    padding: 0 8px;
    border-radius: var(--radius);
  }
  [aria-current] {
    background: var(--page);
    box-shadow: inset 0 0 0 1px var(--border-strong);
  }
  .rail {
    position: relative;
    flex: none;
    width: 22px;
  }
  .goesOn::before,
  .fork::after,
  .isParent::before {
    position: absolute;
    inset: 0 0 0 11px;
    border-left: 1.5px solid var(--edge);
    content: '';
    pointer-events: none;
  }
  .fork::after {
    height: 17px;
    border-bottom: 1.5px solid var(--edge);
    border-bottom-left-radius: 6px;
  }
  .isParent::before {
    top: 26px;
  }
  .message {
    position: relative;
    flex: 1;
    min-width: 160px;
    padding: 6px 16px 6px 0;
  }
  .sender {
    padding-left: 32px;
  }
  .visits {
    display: grid;
    flex: none;
    align-content: start;
    gap: 3px;
    width: 52%;
    padding: 6px 0;
    border-top: 1px solid var(--border);
  }
  li:first-child > .visits {
    border-color: transparent;
  }
</style>
