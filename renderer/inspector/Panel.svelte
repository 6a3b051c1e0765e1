<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { t } from '../i18n/index.ts';
  import { IconButton, MessageChip } from '../ui/index.ts';

  interface Props {
    title: string;
    subtitle?: string;
    message?: number;
    onclose: () => void;
    actions?: Snippet;
    children: Snippet;
  }

  const { title, subtitle, message, onclose, actions, children }: Props = $props();
</script>

<aside aria-label={t('inspector.title')}>
  <header>
    <div class="row">
      {#if message !== undefined}<MessageChip number={message} />{/if}
      <h2 class="grow clamp" {title}>{title}</h2>
      {@render actions?.()}
      <IconButton icon={X} label={t('ui.close')} onclick={onclose} />
    </div>
    {#if subtitle}<p class="small muted clamp" title={subtitle}>{subtitle}</p>{/if}
  </header>
  <div class={['stack content', { tabbed: message !== undefined }]}>{@render children()}</div>
</aside>

<style>
  aside {
    --tabs-inset: 14px;
    display: flex;
    flex: none;
    flex-direction: column;
    width: var(--inspector-width, 300px);
    min-height: 0;
    contain: strict;
    border-left: 1px solid var(--border);
    background: var(--surface);
    font-size: 13px;
  }
  header {
    padding: 12px 8px 4px 14px;
    overflow-wrap: anywhere;
  }
  header .row {
    gap: 4px;
  }
  h2 {
    font-size: 15px;
  }
  h2:not(:first-child) {
    margin-left: 3px;
  }
  .content {
    position: relative;
    flex: 1;
    gap: 14px;
    min-height: 0;
    padding: 8px 14px 14px;
    overflow: auto;
  }
  .tabbed {
    gap: 0;
    padding: 0;
  }
</style>
