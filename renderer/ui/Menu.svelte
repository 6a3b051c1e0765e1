<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { DropdownMenu } from 'bits-ui';
  import Button from './Button.svelte';
  import { attempt } from './toast.svelte.ts';
  import type { MenuItem } from './types.ts';

  interface Props {
    label: string;
    icon?: LucideIcon;
    size?: 'normal' | 'small';
    items: readonly MenuItem[];
  }

  const { label, icon, size, items }: Props = $props();
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}
      <Button {...props} {icon} {size}>{label}<ChevronDown size={13} aria-hidden="true" /></Button>
    {/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content class="popup menu" align="start" sideOffset={4} collisionPadding={8}>
      {#each items as item, index (index)}
        <DropdownMenu.Item class="row menu-item" onSelect={() => void attempt(() => item.run())}>
          {#if item.icon}<item.icon size={15} aria-hidden="true" />{/if}
          <span class="grow truncate">{item.label}</span>
          {#if item.hint}<span class="small muted">{item.hint}</span>{/if}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  :global(.menu) {
    min-width: 170px;
    max-width: 380px;
    max-height: 70vh;
    padding: 4px;
    overflow: auto;
  }
  :global(.menu-item) {
    padding: 5px 9px;
    border-radius: var(--radius);
    outline: none;
    cursor: pointer;
  }
  :global(.menu-item[data-highlighted]) {
    background: var(--sunken);
  }
</style>
