<script lang="ts">
  import { api, resource } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import RestartOutcome from '../ui/findings/RestartOutcome.svelte';
  import { Dialog, Notice, toast } from '../ui/index.ts';

  interface Props {
    vhost: string;
    mode: 'clean' | 'crash';
    onclose: () => void;
  }

  const { vhost, mode, onclose }: Props = $props();

  const preview = resource(() => api('GET /warren/faults/:vhost/restart', { vhost }), 1000);

  async function restart(): Promise<void> {
    await api('POST /warren/faults/:vhost/restart', { vhost, body: { mode } });
    toast(t('faults.restarted'));
  }
</script>

<Dialog
  title={t(`faults.restart.${mode}`)}
  description={t(`faults.restartBody.${mode}`)}
  width={540}
  submitLabel={t(`faults.restartNow.${mode}`)}
  danger
  onsubmit={restart}
  {onclose}
>
  {#if preview.error}<Notice tone="bad">{preview.error}</Notice>{/if}
  {#if preview.value}<RestartOutcome preview={preview.value} />{/if}
</Dialog>
