<script lang="ts">
  import type { ClientView, ConsumerView, VhostState } from '#broker/contract';
  import { session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Select, toast } from '../ui/index.ts';
  import { askToEdit, edit } from '../ui/plan/question.svelte.ts';
  import { choiceAmong } from './choice.svelte.ts';

  interface Props {
    vhostState: VhostState;
  }

  const { vhostState }: Props = $props();

  /** Only an administrator may touch another user's connection, so nobody else is offered one. */
  const isOffered = (view: ClientView | undefined): boolean =>
    view?.closedAt === null && (session.isAdministrator || view.user === session.status.user.name);
  const clients = $derived([...vhostState.clients.values()].filter(isOffered));
  const consumers = $derived(
    [...vhostState.consumers.values()].filter(
      ({ polling, client }) => !polling && isOffered(vhostState.clients.get(client)),
    ),
  );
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

  async function cut({ connection, name }: ClientView): Promise<void> {
    const question = { title: t('faults.cutTitle', { name }), body: t('faults.cutBody'), action: t('faults.cut') };
    if (await askToEdit(vhostState.vhost, [{ do: 'cut-connection', name: connection }], question)) {
      toast(t('faults.cutDone', { name }));
    }
  }

  async function cancel({ id }: ConsumerView): Promise<void> {
    const question = { title: t('faults.cancelTitle'), action: t('faults.cancel') };
    if (await edit(vhostState.vhost, [{ do: 'cancel-consumer', id }], question)) toast(t('faults.cancelDone'));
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
