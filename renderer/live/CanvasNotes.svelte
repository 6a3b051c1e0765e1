<script lang="ts">
  import { isLessonVhost } from '#tutorials/contract';
  import Play from '@lucide/svelte/icons/play';
  import { formatNumber, t } from '../i18n/index.ts';
  import { Badge, Button } from '../ui/index.ts';
  import { useBench } from '../canvas/state.svelte.ts';

  /** Says wherever the picture is not the whole of the present. */
  const bench = useBench();

  const { actors } = bench;
  const areAllStopped = $derived(
    actors.statuses.length > 1 && actors.statuses.every(({ state }) => state === 'stopped'),
  );

  /** Consumers first, so that they miss nothing. */
  async function startAll(): Promise<void> {
    for (const kind of ['consumer', 'producer']) {
      for (const actor of actors.settings) if (actor.kind === kind) await actors.command(actor.name, { type: 'start' });
    }
  }

  function toggleGrouping(): void {
    bench.isGrouping = !bench.isGrouping;
    bench.layOut();
  }
</script>

{#if bench.replay.past}<Badge tone="info">{t('live.replay.showing')}</Badge>{/if}
{#if areAllStopped && !isLessonVhost(bench.vhost)}<Button size="small" icon={Play} onclick={startAll}>
    {t('live.startAll')}
  </Button>{/if}
{#if bench.focus.length > 0}
  <Button size="small" aria-pressed="true" onclick={() => bench.setFocus([])}>{t('live.focus.leave')}</Button>
{/if}
{#if bench.isCrowded}
  <Button size="small" aria-pressed={bench.isGrouping} onclick={toggleGrouping}>{t('live.grouping')}</Button>
{/if}
{#if bench.leftOut.nodes + bench.leftOut.links > 0}
  <Badge tone="warn">
    {t('live.leftOut', { nodes: formatNumber(bench.leftOut.nodes), links: formatNumber(bench.leftOut.links) })}
  </Badge>
{/if}
{#if bench.feed.state?.omittedBindings}<Badge tone="warn">
    {t('live.omittedBindings', { bindings: formatNumber(bench.feed.state.omittedBindings) })}
  </Badge>{/if}
{#if bench.isSampling && !bench.isRemote}<Badge tone="info" title={t('live.samplingHelp')}>
    {t('live.sampling')}
  </Badge>{/if}
