<script lang="ts">
  import type { Sentence } from '#broker/contract';

  interface Props {
    runs: Sentence;
  }

  const { runs }: Props = $props();
</script>

{#each runs as { text, code }, index (index)}{#if code}<code>{text}</code>{:else}{text}{/if}{/each}
