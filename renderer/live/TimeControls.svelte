<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import StepForward from '@lucide/svelte/icons/step-forward';
  import { SPEEDS } from '../canvas/playback/animator.svelte.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Select } from '../ui/index.ts';
  import { setPaused, step } from './time-control.ts';

  const canvas = useCanvas();
  const isPaused = $derived(canvas.feed.state?.controls.paused ?? false);
</script>

{#if canvas.can.control}
  {#if isPaused}<Button icon={StepForward} title={t('live.time.stepHelp')} onclick={() => step(canvas.vhost)}>
      {t('live.time.step')}
    </Button>{/if}
  <Button
    variant={isPaused ? 'primary' : 'default'}
    icon={isPaused ? Play : Pause}
    title={t('live.time.pausedHelp')}
    onclick={() => setPaused(canvas.vhost, !isPaused)}
  >
    {t(isPaused ? 'live.time.resume' : 'live.time.pause')}
  </Button>
{/if}
<Select
  label={t('live.time.speed')}
  hideLabel
  options={SPEEDS.map((value) => ({ value, label: `${value}×` }))}
  bind:value={canvas.animator.speed}
/>
