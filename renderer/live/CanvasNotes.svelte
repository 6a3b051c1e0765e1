<script lang="ts">
  import { isLessonVhost } from '#tutorials/contract';
  import Play from '@lucide/svelte/icons/play';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { formatNumber, t } from '../i18n/index.ts';
  import { Badge, Button } from '../ui/index.ts';

  /** Says wherever the picture is not the whole of the present. */
  const canvas = useCanvas();

  const { actors } = canvas;
  const areAllStopped = $derived(
    actors.statuses.length > 1 && actors.statuses.every(({ state }) => state === 'stopped'),
  );

  /** Consumers start first, so that they miss nothing. */
  async function startAll(): Promise<void> {
    for (const kind of ['consumer', 'producer']) {
      for (const actor of actors.settings) if (actor.kind === kind) await actors.command(actor.name, { type: 'start' });
    }
  }

  function toggleGrouping(): void {
    canvas.isGrouping = !canvas.isGrouping;
    canvas.layOut();
  }
</script>

{#if canvas.rewind.past}<Badge tone="info">{t('live.rewind.showing')}</Badge>{/if}
{#if areAllStopped && !isLessonVhost(canvas.vhost)}<Button size="small" icon={Play} onclick={startAll}>
    {t('live.startAll')}
  </Button>{/if}
{#if canvas.focus.length > 0}
  <Button size="small" aria-pressed="true" onclick={() => canvas.setFocus([])}>{t('live.focus.leave')}</Button>
{/if}
{#if canvas.isCrowded}
  <Button size="small" aria-pressed={canvas.isGrouping} onclick={toggleGrouping}>{t('live.grouping')}</Button>
{/if}
{#if canvas.leftOut.nodes + canvas.leftOut.links > 0}
  <Badge tone="warn">
    {t('live.leftOut', { nodes: formatNumber(canvas.leftOut.nodes), links: formatNumber(canvas.leftOut.links) })}
  </Badge>
{/if}
{#if canvas.feed.state?.omittedBindings}<Badge tone="warn">
    {t('live.omittedBindings', { bindings: formatNumber(canvas.feed.state.omittedBindings) })}
  </Badge>{/if}
{#if canvas.isSampling && canvas.can.trace}<Badge tone="info" title={t('live.samplingHelp')}>
    {t('live.sampling')}
  </Badge>{/if}
