<script lang="ts">
  import type { DeadLetter, ReturnRequest } from '#broker/contract';
  import { untrack } from 'svelte';
  import { t } from '../../i18n/index.ts';
  import { Checkbox, Dialog, NameField, Notice } from '../index.ts';
  import { editsOf, formOf } from '../message/message-form.ts';
  import MessageFields from '../message/MessageFields.svelte';

  interface Props {
    count: number;
    /** It is given if exactly one is chosen, which can then be edited. */
    letter: DeadLetter | undefined;
    /** It is given if all have the same, and is empty if that is not known. */
    origin: string | undefined;
    queues: string[];
    onreturn: (request: Pick<ReturnRequest, 'to' | 'edits'>) => Promise<void>;
    onclose: () => void;
  }

  const { queues, onreturn, onclose, ...props }: Props = $props();

  const { count, letter, origin } = untrack(() => ({ ...props }));
  let to = $state('');
  let isEditing = $state(false);
  let form = $state(letter && formOf(letter));

  function submit(): Promise<void> {
    const edits = isEditing && form && letter ? editsOf(form, letter) : {};
    return onreturn({ to: to || undefined, edits: Object.values(edits).some(Boolean) ? edits : undefined });
  }
</script>

<Dialog
  title={t('triage.return.title', { count })}
  description={t('triage.return.help')}
  width={isEditing ? 620 : 460}
  submitLabel={t('triage.return.submit')}
  onsubmit={submit}
  {onclose}
>
  <NameField
    label={t('triage.return.to')}
    required={origin === ''}
    placeholder={origin ?? t('triage.return.origin')}
    names={queues}
    bind:value={to}
  />
  {#if letter && form}
    <Checkbox label={t('triage.return.edit')} bind:checked={isEditing} />
    {#if isEditing}
      <p class="small muted">{t('triage.return.editHelp')}</p>
      {#if letter.body.truncated}<Notice tone="info">{t('triage.return.tooLarge')}</Notice>{/if}
      <MessageFields encoding={letter.body.truncated ? undefined : letter.body.encoding} bind:form />
    {/if}
  {/if}
</Dialog>
