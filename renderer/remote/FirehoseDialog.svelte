<script lang="ts">
  import type { RemoteAttachment } from '#broker/contract';
  import { api } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Dialog, Notice } from '../ui/index.ts';
  import AmqpAddressField from './AmqpAddressField.svelte';

  interface Props {
    attachment: RemoteAttachment;
    vhost: string;
    onchange: () => void;
    onclose: () => void;
  }

  const { attachment, vhost, onchange, onclose }: Props = $props();

  let amqpUrl = $state('');

  async function start(): Promise<void> {
    await api('PUT /warren/remote/firehose/:vhost', { vhost, body: { amqpUrl } }).finally(onchange);
  }
</script>

<Dialog
  title={t('remote.firehose.start')}
  description={t('remote.firehose.about', { vhost })}
  submitLabel={t('remote.firehose.submit')}
  {onclose}
  onsubmit={start}
>
  <Notice tone="warn">
    {t(attachment.isAdministrator ? 'remote.firehose.cost' : 'remote.firehose.needsAdministrator')}
  </Notice>
  <AmqpAddressField {attachment} bind:value={amqpUrl} />
</Dialog>
