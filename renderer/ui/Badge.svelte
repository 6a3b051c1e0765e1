<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tone } from './types.ts';

  interface Props {
    tone?: Tone;
    title?: string;
    children: Snippet;
  }

  const { tone = 'neutral', title, children }: Props = $props();
</script>

<span {title} style:--ink="var(--{tone}, var(--muted))" style:--fill="var(--{tone}-soft, var(--sunken))">
  {@render children()}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    padding: 1px 7px;
    border-radius: 6px;
    background: var(--fill);
    color: var(--ink);
    font-size: 11.5px;
    font-weight: 580;
    white-space: nowrap;
  }
</style>
