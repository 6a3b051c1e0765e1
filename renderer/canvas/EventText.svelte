<script lang="ts">
  import { Rich } from '../ui/index.ts';
  import type { Telling } from './event-text.ts';

  interface Props {
    telling: Telling;
  }

  const { telling }: Props = $props();
</script>

{#each telling.parts as { key, values }, index (index)}{index > 0 ? ' · ' : ''}<Rich {key} {values} />{/each}
