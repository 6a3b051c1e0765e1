<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tone } from './types.ts';

  interface Props {
    tone?: Tone;
    children: Snippet;
  }

  const { tone = 'neutral', children }: Props = $props();
</script>

<div
  role={tone === 'bad' ? 'alert' : 'status'}
  style:--ink="var(--{tone}, var(--muted))"
  style:--fill="var(--{tone}-soft, var(--sunken))"
>
  {@render children()}
</div>

<style>
  div {
    padding: 8px 11px;
    border-radius: var(--radius);
    background: var(--fill);
    color: var(--ink);
    font-size: 12.5px;
    overflow-wrap: anywhere;
  }
</style>
