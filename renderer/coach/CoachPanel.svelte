<script lang="ts">
  import type { VhostState } from '#broker/contract';
  import ClipboardCheck from '@lucide/svelte/icons/clipboard-check';
  import { t } from '../i18n/index.ts';
  import FindingList from '../ui/findings/FindingList.svelte';
  import { isAlert, type FindingTarget } from '../ui/findings/findings.ts';
  import { Button, Checkbox, EmptyState } from '../ui/index.ts';
  import ReadinessDialog from './ReadinessDialog.svelte';

  interface Props {
    vhostState: VhostState;
    onselect: (target: FindingTarget) => void;
  }

  const { vhostState, onselect }: Props = $props();

  let showsMuted = $state(false);
  let showsReadiness = $state(false);
  const table = $derived(vhostState.findings);
  const all = $derived([...table.values()].filter(({ kind }) => kind !== 'note'));
  const mutedCount = $derived(all.filter(({ muted }) => muted).length);
  const findings = $derived(showsMuted ? all : all.filter(isAlert));
</script>

<div class="coach">
  <div class="list">
    {#if findings.length > 0}
      <FindingList {findings} {vhostState} opensFirst {onselect} />
    {:else}
      <EmptyState title={t('coach.empty')} body={t('coach.emptyBody')} />
    {/if}
  </div>
  <div class="row tools">
    {#if mutedCount > 0}<Checkbox label={t('coach.showMuted', { count: mutedCount })} bind:checked={showsMuted} />{/if}
    <span class="grow"></span>
    <Button size="small" variant="ghost" icon={ClipboardCheck} onclick={() => (showsReadiness = true)}>
      {t('coach.readiness.title')}
    </Button>
  </div>
</div>

{#if showsReadiness}<ReadinessDialog vhost={vhostState.vhost} onclose={() => (showsReadiness = false)} />{/if}

<style>
  .coach {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .list {
    flex: 1;
    min-height: 0;
    padding: 0 14px;
    overflow: auto;
  }
  .tools {
    padding: 2px 14px;
    border-top: 1px solid var(--border);
  }
</style>
