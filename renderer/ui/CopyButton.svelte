<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import { t } from '../i18n/index.ts';
  import Button from './Button.svelte';

  interface Props {
    text: string;
    label?: string;
    size?: 'normal' | 'small';
  }

  const { text, label, size = 'small' }: Props = $props();
  let isCopied = $state(false);

  async function copy(): Promise<void> {
    if (!window.isSecureContext) throw new Error(t('ui.copyRefused'));
    await navigator.clipboard.writeText(text);
    isCopied = true;
    setTimeout(() => (isCopied = false), 1500);
  }
</script>

<Button {size} icon={isCopied ? Check : Copy} onclick={copy}>
  {isCopied ? t('ui.copied') : (label ?? t('ui.copy'))}
</Button>
