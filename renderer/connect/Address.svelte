<script lang="ts">
  import type { Snippet } from 'svelte';
  import { CopyButton } from '../ui/index.ts';

  interface Props {
    label: string;
    text: string;
    children?: Snippet;
  }

  const { label, text, children }: Props = $props();
</script>

<div class="row" role="group" aria-label={label}>
  <div class="grow">
    <p class="small muted">{label}</p>
    <p class="mono break-anywhere">{text}</p>
  </div>
  {@render children?.()}
  <CopyButton {text} />
</div>
