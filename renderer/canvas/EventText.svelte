<script lang="ts">
  import { Rich } from '../ui/index.ts';
  import type { EventDescription } from './event-text.ts';

  interface Props {
    description: EventDescription;
  }

  const { description }: Props = $props();
</script>

{#each description.parts as { key, values }, index (index)}{index > 0 ? ' · ' : ''}<Rich {key} {values} />{/each}
