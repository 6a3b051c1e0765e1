<script lang="ts">
  import { api, session } from '../api/index.ts';
  import { forgetEdits } from '../build/edits.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Checkbox, Dialog, toast } from '../ui/index.ts';

  let choice = $state<{ progress: boolean }>();

  async function reset(): Promise<void> {
    await api.post('/api/warren/settings/reset', choice);
    session.vhosts.forEach(forgetEdits);
    await session.refresh();
    session.vhost = session.status.endpoint.vhost;
    toast(t('settings.reset.done'), { tone: 'good' });
  }
</script>

<div class="row">
  <p class="grow small muted">{t('settings.reset.loses')}</p>
  <Button variant="danger" onclick={() => (choice = { progress: false })}>{t('settings.reset.open')}</Button>
</div>

{#if choice}
  <Dialog
    title={t('settings.reset.question')}
    description={t('settings.reset.loses')}
    submitLabel={t('settings.reset.submit')}
    danger
    onsubmit={reset}
    onclose={() => (choice = undefined)}
  >
    <Checkbox label={t('settings.reset.progress')} bind:checked={choice.progress} />
  </Dialog>
{/if}
