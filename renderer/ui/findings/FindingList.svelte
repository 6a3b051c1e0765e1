<script lang="ts">
  import type { Finding, VhostState } from '#broker/contract';
  import FindingCard from './FindingCard.svelte';
  import { inOrder, type FindingTarget } from './findings.ts';

  interface Props {
    findings: Finding[];
    vhostState: VhostState;
    opensFirst?: boolean;
    onselect: (target: FindingTarget) => void;
  }

  const { findings, vhostState, opensFirst = false, onselect }: Props = $props();

  function exists(kind: 'queue' | 'exchange' | 'client', id: string): boolean {
    return vhostState[`${kind}s`].has(id);
  }
</script>

<ul class="plain-list">
  {#each inOrder(findings) as finding, index (finding.id)}
    <li><FindingCard {finding} startsOpen={opensFirst && index === 0} {onselect} {exists} /></li>
  {/each}
</ul>
