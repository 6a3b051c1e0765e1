<script lang="ts">
  import type { Explanation } from '#broker/contract';
  import Pencil from '@lucide/svelte/icons/pencil';
  import { untrack } from 'svelte';
  import { type Archive, LOCAL, resource, type Source } from '../api/index.ts';
  import { formatBytes, t } from '../i18n/index.ts';
  import { IconButton, Notice, Rich, Tabs } from '../ui/index.ts';
  import FlowButton from '../ui/flow/FlowButton.svelte';
  import FlowDialog from '../ui/flow/FlowDialog.svelte';
  import Body from '../ui/message/Body.svelte';
  import Fates from '../ui/message/Fates.svelte';
  import { headerTable } from '../ui/message/message-form.ts';
  import Properties from '../ui/message/Properties.svelte';
  import TryKey from '../ui/routing/TryKey.svelte';
  import Why from '../ui/routing/Why.svelte';
  import { exchangeLabel, senderLabel } from '../ui/topology/names.ts';
  import Journey from './Journey.svelte';
  import Panel from './Panel.svelte';
  import ResendDialog from './ResendDialog.svelte';

  interface Props {
    vhost: string;
    id: number;
    source?: Source | Archive;
    /** The owner hears which verdicts are on show, so that the canvas can mark its links. */
    onexplain?: (explanation: Explanation | undefined) => void;
    onopen: (id: number) => void;
    onclose: () => void;
  }

  const { vhost, id, source = LOCAL, onexplain, onopen, onclose }: Props = $props();

  const TABS = ['why', 'journey', 'body', 'properties'] as const;

  const tabs = $derived(TABS.filter((name) => name !== 'why' || 'explain' in source));
  let tab = $state<(typeof TABS)[number]>(untrack(() => tabs[0] ?? 'why'));
  let isResending = $state(false);
  let showsFlow = $state(false);
  let trial = $state.raw<Explanation>();

  const detail = resource(() => source.message(vhost, id), 700);
  const message = $derived(detail.value?.id === id ? detail.value : undefined);
  const subtitle = $derived(
    message &&
      [t('inspector.from', { client: senderLabel(message.clientName) }), formatBytes(message.size), message.contentType]
        .filter(Boolean)
        .join(' · '),
  );

  $effect(() => {
    const [first] = message?.explanations ?? [];
    onexplain?.(
      trial ?? (first && { ...first, bindings: message?.explanations.flatMap(({ bindings }) => bindings) ?? [] }),
    );
    return () => onexplain?.(undefined);
  });
</script>

<Panel
  title={message?.routingKey === '' ? t('inspector.noKey') : (message?.routingKey ?? '')}
  {subtitle}
  message={id}
  {onclose}
>
  {#snippet actions()}
    {#if message && source.can.edit}<IconButton
        icon={Pencil}
        label={t('inspector.resend')}
        onclick={() => (isResending = true)}
      />{/if}
  {/snippet}
  {#if message}
    <!-- RabbitMQ's firehose shows no acks, so there a message's fate is not known. -->
    <div class="row fates">
      <div class="copies">
        {#if source.can.trace}<Fates {message} />{/if}
      </div>
      <FlowButton {id} onclick={() => (showsFlow = true)} />
    </div>
    <Tabs
      label={t('ui.message', { number: id })}
      tabs={tabs.map((name) => ({ id: name, label: t(`inspector.tabs.${name}`) }))}
      bind:value={tab}
    >
      <div class="stack inset">
        {#if tab === 'why' && 'explain' in source}
          {#each message.explanations as explanation, index (index)}
            {#if index > 0}<Notice>
                <Rich
                  key="inspector.why.again"
                  values={{ exchange: exchangeLabel(explanation.exchange), key: explanation.routingKey }}
                />
              </Notice>{/if}
            <Why {explanation} />
          {/each}
          {#key id}
            <TryKey
              {vhost}
              {source}
              exchange={message.exchange}
              usesHeaders={message.explanations.some(({ hops }) => hops.some(({ type }) => type === 'headers'))}
              from={{ routingKey: message.routingKey, headers: headerTable(message.headers) }}
              onanswer={(answer: Explanation | undefined) => (trial = answer)}
            />
          {/key}
        {:else if tab === 'journey'}
          <Journey {message} />
        {:else if tab === 'body'}
          <Body content={message} />
        {:else}
          {#if message.deadLetter}
            <Notice>{t('inspector.asDeadLetter')}</Notice>
            <Properties content={{ ...message, ...message.deadLetter }} />
            <Notice>{t('inspector.asPublished')}</Notice>
          {/if}
          <Properties content={message} />
        {/if}
      </div>
    </Tabs>
  {:else if detail.error}
    <div class="inset"><Notice tone="warn">{detail.error}</Notice></div>
  {/if}
</Panel>

{#if showsFlow}<FlowDialog {vhost} {id} {source} {onopen} onclose={() => (showsFlow = false)} />{/if}
{#if isResending && message}<ResendDialog
    {vhost}
    {message}
    onsent={onopen}
    onclose={() => (isResending = false)}
  />{/if}

<style>
  .fates {
    flex-wrap: wrap;
    gap: 4px;
    padding: 2px 14px;
  }
  .copies {
    flex: auto;
    min-width: 0;
  }
  .inset {
    padding: 12px 14px;
  }
</style>
