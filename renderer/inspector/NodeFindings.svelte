<script lang="ts">
  import type { VhostState } from '#broker/contract';
  import { t } from '../i18n/index.ts';
  import FindingList from '../ui/findings/FindingList.svelte';
  import { concerns, type FindingTarget } from '../ui/findings/findings.ts';

  /** What the coach has on one node. Notes are shown only here. */
  interface Props {
    vhostState: VhostState;
    kind: 'queue' | 'exchange' | 'client';
    id: string;
    onselect: (target: FindingTarget) => void;
  }

  const { vhostState, kind, id, onselect }: Props = $props();

  const findings = $derived([...vhostState.findings.values()].filter((finding) => concerns(finding, kind, id)));
</script>

{#if findings.length > 0}
  <section aria-label={t('coach.title')}>
    <h3 class="eyebrow">{t('coach.title')}</h3>
    <FindingList {findings} {vhostState} {onselect} />
  </section>
{/if}
