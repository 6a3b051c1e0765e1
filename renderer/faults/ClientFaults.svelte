<script lang="ts">
  import type { ClientView, ConsumerView, VhostState } from '#broker/contract';
  import { api, path } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, confirm, Select, toast } from '../ui/index.ts';
  import { cancelConsumer, lossOfCancelling } from './cancel-consumer.ts';

  interface Props {
    vhostState: VhostState;
  }

  const { vhostState }: Props = $props();

  let clientId = $state<string>();
  let consumerId = $state<string>();
  const clients = $derived([...vhostState.clients.values()].filter(({ closedAt }) => closedAt === null));
  const consumers = $derived([...vhostState.consumers.values()].filter(({ polling }) => !polling));
  const client = $derived(clients.find(({ id }) => id === clientId) ?? clients[0]);
  const consumer = $derived(consumers.find(({ id }) => id === consumerId) ?? consumers[0]);

  function labelOf({ client, queue }: ConsumerView): string {
    return `${queue} → ${vhostState.clients.get(client)?.name ?? ''}`;
  }

  async function cut({ id, name }: ClientView): Promise<void> {
    const question = { title: t('faults.cutTitle', { name }), body: t('faults.cutBody'), action: t('faults.cut') };
    if (!(await confirm({ ...question, danger: true }))) return;
    await api.post(path`/api/warren/faults/${vhostState.vhost}/cut`, { client: id });
    toast(t('faults.cutDone', { name }));
  }

  async function cancel(chosen: ConsumerView): Promise<void> {
    const body = lossOfCancelling(vhostState, chosen);
    if (body && !(await confirm({ title: t('faults.cancelTitle'), body, action: t('faults.cancel') }))) return;
    await cancelConsumer(vhostState.vhost, chosen);
    toast(t('faults.cancelDone'));
  }
</script>

{#if client}
  <div class="fault-control">
    <Select
      label={t('faults.connection')}
      value={client.id}
      options={clients.map(({ id, name }) => ({ value: id, label: name }))}
      onchange={(id: string) => (clientId = id)}
    />
    <Button onclick={() => cut(client)}>{t('faults.cut')}</Button>
  </div>
{:else}
  <p class="muted">{t('faults.noClients')}</p>
{/if}
{#if consumer}
  <div class="fault-control">
    <Select
      label={t('faults.consumer')}
      value={consumer.id}
      options={consumers.map((view) => ({ value: view.id, label: labelOf(view) }))}
      onchange={(id: string) => (consumerId = id)}
    />
    <Button onclick={() => cancel(consumer)}>{t('faults.cancel')}</Button>
  </div>
{/if}
