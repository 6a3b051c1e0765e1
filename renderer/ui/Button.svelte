<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { attempt } from './toast.svelte.ts';

  interface Props extends Omit<HTMLButtonAttributes, 'onclick'> {
    variant?: 'default' | 'primary' | 'danger' | 'ghost';
    size?: 'normal' | 'small';
    icon?: LucideIcon;
    /** A button that shows only an icon needs a name. */
    label?: string;
    href?: string;
    /** If the handler is async, further clicks wait for it. A failure becomes a toast. */
    onclick?: ((event: MouseEvent) => unknown) | null;
    children?: Snippet;
  }

  const { variant = 'default', size = 'normal', icon: Icon, label, href, onclick, children, ...rest }: Props = $props();

  let isBusy = $state(false);
  /** The browser numbers the clicks of a quick run, and this is the last that the button took. */
  let lastClick = 0;

  async function click(event: MouseEvent): Promise<void> {
    // The second click of a double click was aimed before this button came under the pointer, or before a form answered.
    if (event.detail > 1 && (event.detail !== lastClick + 1 || rest.type === 'submit')) return event.preventDefault();
    lastClick = event.detail;
    if (isBusy || !onclick) return;
    isBusy = true;
    await attempt(() => onclick(event));
    isBusy = false;
  }
</script>

<svelte:element
  this={href === undefined ? 'button' : 'a'}
  type={href === undefined ? 'button' : undefined}
  {href}
  aria-label={label}
  title={label}
  aria-busy={isBusy || undefined}
  {...rest}
  class={['button', `is-${variant}`, `is-${size}`, !children && 'is-square', rest.class]}
  onclick={click}
>
  {#if Icon}<Icon size={size === 'small' ? 14 : 15} aria-hidden="true" />{/if}
  {@render children?.()}
</svelte:element>

<style>
  .button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 32px;
    padding: 0 11px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text);
    font-size: 13px;
    font-weight: 520;
    text-decoration: none;
    white-space: nowrap;
    user-select: none;
  }
  .button:hover:not(:disabled) {
    background: var(--sunken);
  }
  .button:disabled {
    cursor: not-allowed;
    opacity: 0.5;
  }
  .button[aria-busy] {
    cursor: progress;
  }
  .button[aria-pressed='true'] {
    border-color: var(--accent-line);
    background: var(--accent-soft);
    color: var(--accent);
  }
  .is-primary,
  .button.is-primary:hover:not(:disabled) {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
  }
  .is-primary:hover:not(:disabled) {
    filter: brightness(1.08);
  }
  .is-danger {
    color: var(--bad);
  }
  .button.is-danger:hover:not(:disabled) {
    border-color: var(--bad);
    background: var(--bad-soft);
  }
  .is-ghost {
    border-color: transparent;
    background: none;
  }
  .is-small {
    height: 26px;
    padding: 0 8px;
    border-radius: 6px;
    font-size: 12px;
  }
  .is-square {
    aspect-ratio: 1;
    padding: 0;
  }
</style>
