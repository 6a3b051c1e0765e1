<script lang="ts">
  import type { Choice, DeadLetter, DeadLetterGroup, ReturnRequest, TriageResult } from '#broker/contract';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { SvelteMap } from 'svelte/reactivity';
  import { api, download, resource, saveFile } from '../../api/index.ts';
  import { formatNumber, t } from '../../i18n/index.ts';
  import FlowDialog from '../flow/FlowDialog.svelte';
  import { Button, Checkbox, confirm, Dialog, EmptyState, Notice, toast } from '../index.ts';
  import GroupList from './GroupList.svelte';
  import LetterTable from './LetterTable.svelte';
  import ReturnDialog from './ReturnDialog.svelte';

  /** It shows the queue as it was when last read, and acts on nothing that has arrived since. */
  interface Props {
    vhost: string;
    queue: string;
    /** These are the vhost's queues, to return to. */
    queues: string[];
    /** The messages are those that the host holds of an attached RabbitMQ, none of which is traced. */
    isAttached?: boolean;
    /** Opens a traced message's whole story. */
    onfollow?: (id: number) => void;
    onclose: () => void;
  }

  const { vhost, queue, queues, isAttached = false, onfollow, onclose }: Props = $props();

  const PAGE_SIZE = 8;

  const path = $derived(
    isAttached ? '/warren/remote/dead-letters/:vhost/:queue' : '/warren/dead-letters/:vhost/:queue',
  );
  let wantsMask = $state(false);
  let wanted = $state.raw<DeadLetterGroup>();
  let page = $state(0);
  let flowOf = $state<number>();
  let isReturning = $state(false);
  let outcome = $state.raw<TriageResult>();
  const ticked = new SvelteMap<string, DeadLetter>();

  const found = resource(async () => {
    const query = { maskNumbers: wantsMask };
    return { ...(await api(`GET ${path}`, { vhost, queue, query })), ...query };
  });
  const { asOf, maskNumbers, total = 0 } = $derived(found.value ?? ({} as Partial<NonNullable<typeof found.value>>));
  const valuesOf = (one?: DeadLetterGroup): object =>
    one ? { reason: one.reason, origin: one.origin, error: one.error } : {};
  const group = $derived(
    found.value?.groups.find((one) => JSON.stringify(valuesOf(one)) === JSON.stringify(valuesOf(wanted))),
  );
  const size = $derived(group?.count ?? total);
  const listed = resource(async () => {
    const query = {
      ...valuesOf(group),
      maskNumbers,
      offset: page * PAGE_SIZE,
      limit: Math.min(PAGE_SIZE, size - page * PAGE_SIZE),
    };
    return found.value && query.limit > 0 ? api(`GET ${path}/messages`, { vhost, queue, query }) : [];
  });

  const count = $derived(ticked.size || size);
  const only = $derived(count === 1 ? ([...ticked.values()][0] ?? listed.value?.[0]) : undefined);
  const choice: Choice = $derived(
    ticked.size > 0 ? { letters: [...ticked.keys()] } : { groups: [valuesOf(group)], maskNumbers, asOf },
  );

  function choose(next: DeadLetterGroup | undefined): void {
    [wanted, page] = [next, 0];
    ticked.clear();
  }

  function refresh(): void {
    page = 0;
    found.refresh();
  }

  function report(result: TriageResult, action: 'return' | 'discard'): void {
    outcome = result;
    if (result.done > 0) toast(t(`triage.${action}.done`, { count: result.done }), { tone: 'good' });
    ticked.clear();
    refresh();
  }

  async function giveBack(request: Pick<ReturnRequest, 'to' | 'edits'>): Promise<void> {
    const body = { ...(request.edits && only ? { letters: [only.letter] } : choice), ...request };
    report(await api(`POST ${path}/return`, { vhost, queue, body }), 'return');
  }

  async function discard(): Promise<void> {
    const body = choice;
    const question = {
      title: t('triage.discard.title', { count }),
      body: t('triage.discard.body', { name: queue }),
      action: t('triage.discard.action'),
    };
    if (await confirm(question)) report(await api(`POST ${path}/discard`, { vhost, queue, body }), 'discard');
  }

  async function exportLines(): Promise<void> {
    const lines = await download(`POST ${path}/export`, { vhost, queue, body: choice });
    saveFile(`${queue}.jsonl`, lines, 'application/x-ndjson');
  }

  function follow(id: number): void {
    onfollow?.(id);
    onclose();
  }
</script>

<Dialog title={t('triage.title', { name: queue })} width={1160} {onclose}>
  {#if found.error ?? listed.error}<Notice tone="bad">{found.error ?? listed.error}</Notice>{/if}
  {#each outcome?.stayed.slice(0, 5) ?? [] as { cause, origin, count: number } (`${cause} ${origin}`)}
    <Notice tone="warn">{t(`triage.stayed.${cause}`, { origin, number: formatNumber(number) })}</Notice>
  {/each}
  {#if outcome?.gone}<Notice tone="info">{t('triage.gone', { number: formatNumber(outcome.gone) })}</Notice>{/if}
  {#if found.value?.ungrouped}
    <Notice tone="info">{t('triage.ungrouped', { number: formatNumber(found.value.ungrouped) })}</Notice>
  {/if}
  {#if found.value?.unread}
    <Notice tone="info">{t('triage.attached.unread', { number: formatNumber(found.value.unread) })}</Notice>
  {/if}
  {#if !found.value}
    {#if !found.error}<p class="muted" role="status">{t('triage.reading')}</p>{/if}
  {:else if total === 0}
    <EmptyState title={t('triage.empty')} body={t('triage.emptyNext')}>
      {#if !isAttached}<Button icon={RefreshCw} onclick={refresh}>{t('triage.refresh')}</Button>{/if}
    </EmptyState>
  {:else}
    <div class="split">
      <div class="stack groups">
        <div class="row">
          <div class="grow">
            <Checkbox
              label={t('triage.mask')}
              bind:checked={() => wantsMask, (on) => ((wantsMask = on), choose(undefined))}
            />
          </div>
          {#if !isAttached}<Button icon={RefreshCw} label={t('triage.refresh')} onclick={refresh} />{/if}
        </div>
        <GroupList found={found.value} current={group} onchoose={choose} />
      </div>
      <div class="stack">
        <div class="row">
          <span class="grow muted" role="status">
            {t(ticked.size > 0 ? 'triage.chosen' : 'triage.whole', { count })}
          </span>
          <Button onclick={exportLines}>{t('triage.export')}</Button>
          <Button variant="danger" onclick={discard}>{t('triage.discard.button')}</Button>
          <Button variant="primary" onclick={() => (isReturning = true)}>{t('triage.return.button')}</Button>
        </div>
        <LetterTable
          label={t('triage.title', { name: queue })}
          letters={listed.value ?? []}
          total={size}
          pageSize={PAGE_SIZE}
          {ticked}
          bind:page
          onflow={(id: number) => (flowOf = id)}
        />
      </div>
    </div>
  {/if}
</Dialog>

{#if flowOf !== undefined}<FlowDialog {vhost} id={flowOf} onopen={follow} onclose={() => (flowOf = undefined)} />{/if}
{#if isReturning}
  <ReturnDialog
    {count}
    letter={only}
    origin={only?.origin ?? group?.origin}
    queues={queues.filter((name) => name !== queue)}
    onreturn={giveBack}
    onclose={() => (isReturning = false)}
  />
{/if}

<style>
  .split {
    display: grid;
    grid-template-columns: 350px minmax(0, 1fr);
    align-items: start;
    gap: 16px;
  }
  .groups > .row {
    min-height: 32px;
  }
  .groups {
    max-height: 68vh;
  }
</style>
