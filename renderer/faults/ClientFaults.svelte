<script lang="ts">
  import type { ClientView, ConsumerView, VhostState } from '#broker/contract';
  import { api, path } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, confirm, Select, toast } from '../ui/index.ts';
  import { cancelConsumer, lossOfCancelling } from './cancel-consumer.ts';
  import { choiceAmong } from './choice.svelte.ts';

  interface Props {
    vhostState: VhostState;
  }

  const { vhostState }: Props = $props();

  const clients = $derived([...vhostState.clients.values()].filter(({ closedAt }) => closedAt === null));
  const consumers = $derived([...vhostState.consumers.values()].filter(({ polling }) => !polling));
  const client = choiceAmong(() => clients);
  const consumer = choiceAmong(() => consumers);

  function labelOf({ client, queue }: ConsumerView): string {
    return `${queue} → ${vhostState.clients.get(client)?.name ?? ''}`;
  }

  /** Two of one name are told apart by `detail`. */
  function optionsOf<Item extends { id: string }>(
    items: Item[],
    name: (item: Item) => string,
    detail: (item: Item) => string,
  ): { value: string; label: string }[] {
    const names = items.map(name);
    const twice = new Set(names.toSorted().filter((one, index, sorted) => one === sorted[index + 1]));
    const options = items.map((item) => ({
      value: item.id,
      label: twice.has(name(item)) ? `${name(item)} (${detail(item)})` : name(item),
    }));
    return [{ value: '', label: t('faults.choose') }, ...options];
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

{#if clients.length > 0}
  <div class="fault-control">
    <Select
      label={t('faults.connection')}
      options={optionsOf(
        clients,
        ({ name }) => name,
        ({ peer }) => peer,
      )}
      bind:value={client.id}
    />
    <Button disabled={!client.item} onclick={() => client.item && cut(client.item)}>{t('faults.cut')}</Button>
  </div>
{:else}
  <p class="muted">{t('faults.noClients')}</p>
{/if}
{#if consumers.length > 0}
  <div class="fault-control">
    <Select
      label={t('faults.consumer')}
      options={optionsOf(consumers, labelOf, ({ tag }) => tag)}
      bind:value={consumer.id}
    />
    <Button disabled={!consumer.item} onclick={() => consumer.item && cancel(consumer.item)}>
      {t('faults.cancel')}
    </Button>
  </div>
{/if}
