<script lang="ts">
  import type { RemoteAttachment } from '#broker/contract';
  import { untrack } from 'svelte';
  import { api, path } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Dialog, Notice, TextField } from '../ui/index.ts';
  import { REMOTE } from './remote-api.ts';

  interface Props {
    attachment: RemoteAttachment;
    vhost: string;
    onchange: () => void;
    onclose: () => void;
  }

  const { attachment, vhost, onchange, onclose }: Props = $props();

  function suggestion({ url, amqpPort }: RemoteAttachment): string {
    const { protocol, hostname } = new URL(url);
    // A login that has travelled encrypted so far is not offered a plain route.
    return protocol === 'https:' ? `amqps://${hostname}:5671` : `amqp://${hostname}:${amqpPort ?? 5672}`;
  }

  let amqpUrl = $state(untrack(() => suggestion(attachment)));

  async function start(): Promise<void> {
    await api.put(REMOTE + path`/firehose/${vhost}`, { amqpUrl }).finally(onchange);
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
  <TextField label={t('remote.firehose.url')} help={t('remote.firehose.urlHelp')} required mono bind:value={amqpUrl} />
</Dialog>
