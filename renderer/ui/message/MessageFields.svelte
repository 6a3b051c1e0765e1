<script lang="ts">
  import type { MessageBody } from '#broker/contract';
  import { t } from '../../i18n/index.ts';
  import { FieldRows, TextField } from '../index.ts';
  import { knownProperties } from './known-properties.ts';
  import type { MessageForm } from './message-form.ts';

  interface Props {
    form: MessageForm;
    /** Without one, the body cannot be edited. */
    encoding: MessageBody['encoding'] | undefined;
  }

  let { form = $bindable(), encoding }: Props = $props();
</script>

{#if encoding}
  <TextField label="{t('build.body')}{encoding === 'base64' ? ' (base64)' : ''}" mono rows={5} bind:value={form.data} />
{/if}
<FieldRows label={t('build.headers')} bind:rows={form.headers} />
<FieldRows label={t('build.propertiesLabel')} known={knownProperties()} bind:rows={form.properties} />
