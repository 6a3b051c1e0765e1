<script lang="ts">
  import type { RemoteAttachment } from '#broker/contract';
  import { untrack } from 'svelte';
  import { session } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { TextField } from '../ui/index.ts';
  import { suggestAmqpUrl } from './firehose-address.ts';

  interface Props {
    attachment: RemoteAttachment;
    /** If it is empty, it starts as the likeliest address. */
    value: string;
  }

  let { attachment, value = $bindable() }: Props = $props();

  const suggestion = untrack(() => suggestAmqpUrl(attachment, Object.values(session.status.endpoint.ports)));
  value ||= suggestion;
</script>

<TextField
  label={t('remote.firehose.url')}
  help={t(suggestion ? 'remote.firehose.urlHelp' : 'remote.firehose.urlUnknown')}
  placeholder="amqp://localhost:5673"
  required
  mono
  bind:value
/>
