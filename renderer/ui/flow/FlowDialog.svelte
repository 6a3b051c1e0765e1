<script lang="ts">
  import { endedBadly, flowTree } from '#broker/contract';
  import { type Archive, href, LOCAL, resource, type Source } from '../../api/index.ts';
  import { formatDuration, t } from '../../i18n/index.ts';
  import { Badge, Button, Dialog, Notice, Pager, Rich, Tabs } from '../index.ts';
  import FlowTree from './FlowTree.svelte';
  import FlowWaterfall from './FlowWaterfall.svelte';
  import { periodOf } from './waterfall.ts';

  interface Props {
    vhost: string;
    id: number;
    source?: Source | Archive;
    /** One of its messages was chosen, which also closes it. */
    onopen: (id: number) => void;
    onclose: () => void;
  }

  const { vhost, id, source = LOCAL, onopen, onclose }: Props = $props();

  const VIEWS = ['tree', 'waterfall'] as const;
  const PAGE_SIZE = 100;

  let view = $state<(typeof VIEWS)[number]>('tree');
  let chosenPage = $state<number>();

  const flow = resource(() => source.flow(vhost, id), 1000);
  const messages = $derived(flow.value?.messages ?? []);
  const tree = $derived(flowTree(messages));
  const ownPlace = $derived(
    Math.max(
      0,
      tree.findIndex(({ message }) => message.id === id),
    ),
  );
  const page = $derived(
    Math.floor(Math.min(tree.length - 1, chosenPage === undefined ? ownPlace : chosenPage * PAGE_SIZE) / PAGE_SIZE),
  );
  const branches = $derived(tree.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
  const period = $derived(periodOf(messages));
  const failures = $derived(messages.filter(endedBadly).length);
  const clients = $derived(
    new Set(
      messages.flatMap(({ clientName, journey }) => [
        ...(clientName === null ? [] : [clientName]),
        ...journey.flatMap((step) => (step.type === 'delivered' ? step.clientName : [])),
      ]),
    ),
  );
  const shared = $derived({ current: id, seesAcks: source.can.trace, onopen: open });

  function open(member: number): void {
    onopen(member);
    onclose();
  }
</script>

<Dialog title={t('flow.open', { number: id })} width={1160} {onclose}>
  {#if flow.error}<Notice tone="warn">{flow.error}</Notice>{/if}
  {#each flow.value?.incomplete ?? [] as gap (gap)}<Notice tone="info">
      {t(`flow.gaps.${gap === 'untraced' && !source.can.trace ? 'passedOver' : gap}`)}
    </Notice>{/each}
  {#if flow.value}
    <Tabs
      label={t('flow.button')}
      tabs={VIEWS.map((name) => ({ id: name, label: t(`flow.views.${name}`) }))}
      bind:value={view}
    >
      {#snippet actions()}
        <span class="small muted numeric">
          {t('flow.messages', { count: messages.length })} · {t('flow.clients', { count: clients.size })} · {formatDuration(
            period.lengthMs,
          )}
        </span>
        {#if failures > 0}<Badge tone="bad">{t('flow.failures', { count: failures })}</Badge>{/if}
        {#if 'broker' in source}<Button
            size="small"
            href={href([source.broker === 'local' ? 'live' : 'remote', vhost], { map: '', flow: id })}
            onclick={onclose}
          >
            {t('map.onMap')}
          </Button>{/if}
      {/snippet}
      <div class="view">
        {#if view === 'tree'}
          <FlowTree {branches} start={period.start} {...shared} />
        {:else}
          <FlowWaterfall
            messages={branches.map(({ message }) => message).sort((a, b) => a.id - b.id)}
            {period}
            {...shared}
          />
        {/if}
      </div>
    </Tabs>
    {#if tree.length > PAGE_SIZE}
      <Pager total={tree.length} pageSize={PAGE_SIZE} bind:page={() => page, (chosen) => (chosenPage = chosen)} />
    {/if}
    {#if messages.length === 1 && !flow.value.incomplete}<p class="small muted"><Rich key="flow.alone" /></p>{/if}
    {#if messages.some(({ omittedSteps }) => omittedSteps > 0)}<p class="small muted">{t('flow.omitted')}</p>{/if}
    {#if !source.can.trace}<p class="small muted">{t('flow.firehose')}</p>{/if}
  {/if}
</Dialog>

<style>
  .view {
    padding-top: 8px;
  }
</style>
