<script lang="ts">
  import type { RemoteAttachment } from '#broker/contract';
  import { untrack } from 'svelte';
  import { api, session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Dialog, Notice, TextField } from '../ui/index.ts';
  import { suggestAmqpUrl } from './firehose-address.ts';

  interface Props {
    attachment: RemoteAttachment;
    vhost: string;
    onchange: () => void;
    onclose: () => void;
  }

  const { attachment, vhost, onchange, onclose }: Props = $props();

  const suggestion = untrack(() => suggestAmqpUrl(attachment, Object.values(session.status.endpoint.ports)));
  let amqpUrl = $state(suggestion);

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
  <TextField
    label={t('remote.firehose.url')}
    help={t(suggestion ? 'remote.firehose.urlHelp' : 'remote.firehose.urlUnknown')}
    placeholder="amqp://localhost:5673"
    required
    mono
    bind:value={amqpUrl}
  />
</Dialog>
