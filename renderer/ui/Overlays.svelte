<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../i18n/index.ts';
  import IconButton from './IconButton.svelte';
  import { dismissToast, toasts } from './toast.svelte.ts';
</script>

<div class="toasts stack tight" aria-live="polite">
  {#each toasts as shown (shown.id)}
    <div class="toast popup row" style:--tone="var(--{shown.tone}, var(--edge))">
      <span class="grow">{shown.text}</span>
      <IconButton icon={X} label={t('ui.close')} onclick={() => dismissToast(shown.id)} />
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    z-index: 60;
    bottom: 16px;
    left: 50%;
    width: max-content;
    max-width: 520px;
    translate: -50% 0;
  }
  .toast {
    padding: 7px 7px 7px 12px;
    overflow-wrap: anywhere;
  }
  .toast::before {
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--tone);
    content: '';
  }
</style>
