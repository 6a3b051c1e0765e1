<script lang="ts">
  import { t } from '../i18n/index.ts';
  import { Dialog } from '../ui/index.ts';
  import { KEYS, type KeyAction } from './keys.ts';

  interface Props {
    onclose: () => void;
  }

  const { onclose }: Props = $props();
  const WRITTEN: Partial<Record<KeyAction, string>> = {
    pause: 'P / Space',
    undo: 'Ctrl/⌘ Z',
    zoomIn: '+',
    deselect: 'Esc',
    remove: 'Delete',
  };
</script>

<Dialog title={t('live.keys.help')} {onclose}>
  <dl class="facts">
    {#each Object.keys(KEYS) as KeyAction[] as action (action)}
      <dt><kbd>{WRITTEN[action] ?? KEYS[action].toUpperCase()}</kbd></dt>
      <dd>{t(`live.keys.${action}`)}</dd>
    {/each}
    <dt><kbd>← ↑ ↓ →</kbd></dt>
    <dd>{t('live.keys.move')}</dd>
    <dt><kbd>Ctrl/⌘ K</kbd></dt>
    <dd>{t('app.palette.open')}</dd>
  </dl>
</Dialog>
