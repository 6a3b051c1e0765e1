<script lang="ts">
  import type { LeftoverTracing } from '#broker/contract';
  import { api, resource, session } from '../api/index.ts';
  import { formatDateTime, t } from '../i18n/index.ts';
  import { Button, confirm, Dialog, Notice, TextField, toast } from '../ui/index.ts';

  /** Every page asks, since tracing that was left on in someone's RabbitMQ slows it down until it is turned off. */
  const status = resource(
    async () => (session.isAdministrator ? api('GET /warren/remote', { query: { refresh: false } }) : undefined),
    5000,
  );

  let undoing = $state<LeftoverTracing & { password: string }>();

  async function undo(leftover: LeftoverTracing & { password: string }): Promise<void> {
    await api('POST /warren/remote/leftovers/:id', { id: leftover.id, body: leftover });
    status.refresh();
    toast(t('remote.leftover.done'), { tone: 'good' });
  }

  async function forget(leftover: LeftoverTracing): Promise<void> {
    const action = t('remote.leftover.forget');
    if (!(await confirm({ title: t('remote.leftover.forgetTitle'), body: t('remote.leftover.forgetBody'), action })))
      return;
    await api('DELETE /warren/remote/leftovers/:id', { id: leftover.id });
    status.refresh();
  }
</script>

{#each status.value?.leftovers ?? [] as leftover (leftover.id)}
  <Notice tone="warn">
    <div class="row wrap">
      <span class="grow">{t('remote.leftover.text', { ...leftover, since: formatDateTime(leftover.since) })}</span>
      <Button size="small" onclick={() => (undoing = { ...leftover, password: '' })}>
        {t('remote.leftover.undo')}
      </Button>
      <Button size="small" variant="ghost" onclick={() => forget(leftover)}>{t('remote.leftover.forget')}</Button>
    </div>
  </Notice>
{/each}

{#if undoing}
  {const login = $derived(undoing)}
  <Dialog
    title={t('remote.leftover.undo')}
    description={t('remote.leftover.login', { url: login.url })}
    submitLabel={t('remote.leftover.undo')}
    onclose={() => (undoing = undefined)}
    onsubmit={() => undo(login)}
  >
    <TextField label={t('remote.username')} required autocomplete="off" bind:value={undoing.username} />
    <TextField label={t('remote.password')} type="password" autocomplete="off" bind:value={undoing.password} />
  </Dialog>
{/if}
