<script lang="ts">
  import type { Snippet } from 'svelte';

  /** A card that opens. What it holds stays mounted, so closing it loses nothing. */
  interface Props {
    title: string;
    children: Snippet;
  }

  const { title, children }: Props = $props();
</script>

<details class="card" aria-label={title}>
  <summary>{title}</summary>
  {@render children()}
</details>

<style>
  details {
    padding: 0;
  }
  summary {
    padding: 9px 14px;
    font-weight: 600;
    cursor: pointer;
  }
</style>
