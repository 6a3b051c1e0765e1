<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    icon?: LucideIcon;
    title: string;
    /** The body says what to do next, and the children are the buttons that do it. */
    body?: string;
    children?: Snippet;
  }

  const { icon: Icon, title, body, children }: Props = $props();
</script>

<div class="stack empty">
  {#if Icon}<span class="icon"><Icon size={20} aria-hidden="true" /></span>{/if}
  <strong>{title}</strong>
  {#if body}<p class="muted">{body}</p>{/if}
  {#if children}<div class="row wrap actions">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    align-items: center;
    gap: 4px;
    max-width: 460px;
    margin: auto;
    padding: 20px;
    text-align: center;
  }
  .icon {
    display: grid;
    place-items: center;
    width: 40px;
    height: 40px;
    margin-bottom: 4px;
    border-radius: 12px;
    background: var(--accent-soft);
    color: var(--accent);
  }
  .actions {
    justify-content: center;
    margin-top: 8px;
  }
</style>
