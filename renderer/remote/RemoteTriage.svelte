<script lang="ts">
  import type { RemoteAttachment } from '#broker/contract';
  import { onDestroy, untrack } from 'svelte';
  import { api } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { attempt, Dialog, Notice } from '../ui/index.ts';
  import TriageDialog from '../ui/triage/TriageDialog.svelte';
  import AmqpAddressField from './AmqpAddressField.svelte';

  interface Props {
    attachment: RemoteAttachment;
    vhost: string;
    queue: string;
    queues: string[];
    onclose: () => void;
  }

  const { attachment, vhost, queue, queues, onclose }: Props = $props();

  const place = untrack(() => ({ vhost, queue }));
  let amqpUrl = $state('');
  let isHeld = $state(false);
  let holding: Promise<unknown> | undefined;

  async function hold(): Promise<void> {
    await (holding = api('PUT /warren/remote/dead-letters/:vhost/:queue', { ...place, body: { amqpUrl } }));
    isHeld = true;
  }

  async function release(): Promise<void> {
    const [held] = await Promise.allSettled([holding]);
    if (holding && held.status === 'fulfilled') await api('DELETE /warren/remote/dead-letters/:vhost/:queue', place);
  }

  onDestroy(() => void attempt(release));
</script>

{#if isHeld}
  <TriageDialog {...place} {queues} isAttached {onclose} />
{:else}
  <Dialog
    title={t('triage.title', { name: queue })}
    submitLabel={t('triage.attached.submit')}
    onsubmit={hold}
    onclose={() => isHeld || onclose()}
  >
    <Notice tone="warn">{t('triage.attached.cost')}</Notice>
    <AmqpAddressField {attachment} bind:value={amqpUrl} />
  </Dialog>
{/if}
