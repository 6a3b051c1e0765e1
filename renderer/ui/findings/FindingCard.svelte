<script lang="ts">
  import { describeFinding, englishFindingWords, type Finding } from '#broker/contract';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { api, href, route } from '../../api/index.ts';
  import { formatNumber, formatTime, preferences, t } from '../../i18n/index.ts';
  import { chineseFindingWords } from '../../i18n/zh-CN/findings.ts';
  import { Badge, Button, MessageChip, Rich, toast } from '../index.ts';
  import Comparison from './Comparison.svelte';
  import { lessonFor, pageFor, type FindingTarget } from './findings.ts';
  import Sentence from './Sentence.svelte';

  interface Props {
    finding: Finding;
    startsOpen: boolean;
    onselect: (target: FindingTarget) => void;
    /** A finding outlives what it is about, so its node may not be there to show. */
    exists: (kind: 'queue' | 'exchange' | 'client', id: string) => boolean;
  }

  const { finding, startsOpen, onselect, exists }: Props = $props();

  const TONES = { error: 'bad', loss: 'warn', note: 'info' } as const;

  // svelte-ignore state_referenced_locally
  let open = $state(startsOpen);
  const words = $derived(preferences.activeLanguage === 'en' ? englishFindingWords : chineseFindingWords);
  const gap = $derived(words.sentenceGap);
  const text = $derived(describeFinding(finding, words));
  const lesson = $derived(lessonFor(finding));
  const page = $derived(pageFor(finding));
  const { id, queue, exchange, client, message } = $derived(finding);

  async function applyFix(): Promise<void> {
    await api('POST /warren/findings/:id/fix', { id, query: { shown: JSON.stringify(finding.fix) } });
    toast(t('coach.fixed'), { tone: 'good' });
  }

  function toggleMute(): Promise<void> {
    return api(`${finding.muted ? 'DELETE' : 'PUT'} /warren/findings/:id/mute`, { id });
  }
</script>

<details bind:open>
  <summary class="row">
    <ChevronRight size={14} aria-hidden="true" />
    <Badge tone={finding.muted ? 'neutral' : TONES[finding.kind]}>
      {t(finding.muted ? 'coach.muted' : `coach.kinds.${finding.kind}`)}
    </Badge>
    <strong class="grow"><Sentence runs={text.title} /></strong>
    {#if finding.isOver}<Badge tone="neutral">{t('coach.over')}</Badge>{/if}
    {#if finding.count > 1}
      <span class="small numeric" title={t('coach.times', { count: finding.count })}>
        ×{formatNumber(finding.count)}
      </span>
    {/if}
    <time class="small muted mono">{formatTime(finding.lastAt).slice(0, 8)}</time>
  </summary>
  {#if open}
    <div class="stack tight body">
      <div class="account">
        <div class="stack tight">
          <p>
            <Sentence runs={text.why} />{#each text.hints as hint, index (index)}{gap}<Sentence runs={hint} />{/each}
          </p>
          <p><strong class="good">{t('coach.howToFix')}</strong>{gap}<Sentence runs={text.fix} /></p>
          {#if finding.fix && finding.fix.action !== 'bind'}
            <p class="small muted">{t(`coach.fixTerms.${finding.fix.action}`, finding.fix)}</p>
          {/if}
          {#if finding.reply}
            <p class="small muted">{t('coach.reply')} <code>{finding.reply.code || ''} {finding.reply.text}</code></p>
          {/if}
        </div>
        {#if finding.comparison.length > 0}<Comparison rows={finding.comparison} />{/if}
      </div>
      <div class="row wrap">
        {#if finding.fix}
          <Button size="small" variant="primary" onclick={applyFix}>
            {t(`coach.fixes.${finding.fix.action}`, finding.fix)}
          </Button>
        {/if}
        {#if message !== null}<MessageChip
            number={message}
            onclick={() => onselect({ kind: 'message', id: message })}
          />{/if}
        {#if exchange !== null && exists('exchange', exchange)}
          <Button size="small" onclick={() => onselect({ kind: 'exchange', id: exchange })}>
            <Rich key="coach.showExchange" values={{ name: exchange }} />
          </Button>
        {/if}
        {#if queue !== null && exists('queue', queue)}
          <Button size="small" onclick={() => onselect({ kind: 'queue', id: queue })}>
            <Rich key="coach.showQueue" values={{ name: queue }} />
          </Button>
        {/if}
        {#if client && exists('client', client.id)}
          <Button size="small" onclick={() => onselect({ kind: 'client', id: client.id })}>{client.name}</Button>
        {/if}
        {#if lesson}<Button size="small" href={href(['learn', lesson])}>{t('coach.lesson')}</Button>{/if}
        {#if page && page[0] !== route.segments[0]}<Button size="small" href={href(page)}>
            {t(`coach.pages.${page[0]}`)}
          </Button>{/if}
        <span class="grow"></span>
        <Button size="small" variant="ghost" onclick={toggleMute}>
          {t(finding.muted ? 'coach.unmute' : 'coach.mute')}
        </Button>
        {#if finding.kind !== 'note'}<Button
            size="small"
            variant="ghost"
            onclick={() => api('DELETE /warren/findings/:id', { id })}
          >
            {t('coach.dismiss')}
          </Button>{/if}
      </div>
    </div>
  {/if}
</details>

<style>
  details {
    container-type: inline-size;
    border-bottom: 1px solid var(--border);
  }
  summary {
    padding: 6px 0;
    list-style: none;
    cursor: pointer;
  }
  summary strong {
    font-weight: 560;
    overflow-wrap: anywhere;
  }
  [open] > summary > :global(svg) {
    rotate: 90deg;
  }
  .body {
    padding: 0 0 10px 22px;
    overflow-wrap: anywhere;
  }
  .account {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 6px 24px;
  }
  .account > div {
    flex: 1 1 340px;
  }
  @container (width < 420px) {
    summary {
      flex-wrap: wrap;
      gap: 4px 8px;
    }
    summary strong {
      flex-basis: 100%;
      order: 1;
    }
    .body {
      padding-left: 0;
    }
  }
</style>
