<script lang="ts">
  import { ACTOR_LIMITS, type Consumer } from '#tutorials/contract';
  import { untrack } from 'svelte';
  import { draftOf } from '../canvas/draft.svelte.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Checkbox, FieldRows, NameField, NumberField, Select, TextField, toRows, toTable } from '../ui/index.ts';
  import ActorForm from './ActorForm.svelte';
  import { useBuilder } from './builder.svelte.ts';
  import { keysOf } from './key-lines.ts';

  interface Props {
    consumer: Consumer;
  }

  const { consumer }: Props = $props();
  const canvas = useCanvas();
  const builder = useBuilder();

  const ACKS = ['manual', 'auto', 'hand', 'early', 'never'] as const;
  const ON_FAILURE = ['requeue', 'reject', 'crash'] as const;

  const draft = draftOf(
    canvas.vhost,
    untrack(() => `consumer ${consumer.name}`),
    () => ({
      ...consumer,
      keys: consumer.subscribe?.routingKeys.join('\n') ?? '',
      failurePercent: Number((consumer.failureRate * 100).toPrecision(12)),
      failOn: consumer.failOn ?? '',
      arguments: toRows(consumer.arguments),
    }),
  );
  const { fields, isChanged } = $derived(draft.current);

  async function apply(): Promise<boolean> {
    const { keys, failurePercent, subscribe, ...rest } = fields;
    const isApplied = await builder.changeActor({
      ...rest,
      subscribe:
        subscribe && rest.queue === '' ? { ...subscribe, routingKeys: keysOf(keys, subscribe.routingKeys) } : undefined,
      failureRate: failurePercent / 100,
      failOn: rest.failOn || undefined,
      arguments: toTable(rest.arguments),
    });
    if (isApplied) draft.discard();
    return isApplied;
  }
</script>

<ActorForm {isChanged} onapply={apply} ondiscard={() => draft.discard()}>
  <NameField
    label={t('live.kinds.queue')}
    placeholder={fields.subscribe && t('build.consumer.ownQueue')}
    names={canvas.animator.structure?.queues.keys() ?? []}
    bind:value={fields.queue}
  />
  {#if fields.subscribe && fields.queue === ''}
    <TextField
      label={t('build.consumer.keys', { exchange: fields.subscribe.exchange })}
      mono
      rows={2}
      bind:value={fields.keys}
    />
  {/if}
  <Select
    label={t('build.consumer.ack')}
    options={ACKS.map((value) => ({ value, label: t(`build.consumer.acks.${value}`) }))}
    bind:value={fields.ack}
  />
  <div class="columns">
    <NumberField
      label={t('build.consumer.prefetch')}
      help={t('build.consumer.prefetchHelp')}
      required
      max={65535}
      bind:value={fields.prefetch}
    />
    <NumberField label={t('build.consumer.work')} required max={ACTOR_LIMITS.workMs} bind:value={fields.workMs} />
  </div>
  <div class="columns">
    <NumberField
      label={t('build.consumer.failureRate')}
      required
      step="any"
      max={100}
      bind:value={fields.failurePercent}
    />
    <Select
      label={t('build.consumer.onFailure')}
      options={ON_FAILURE.map((value) => ({ value, label: t(`build.consumer.failures.${value}`) }))}
      bind:value={fields.onFailure}
    />
  </div>
  {#snippet more()}
    <TextField label={t('build.consumer.failOn')} mono bind:value={fields.failOn} />
    <Checkbox
      label={t('build.consumer.idempotent')}
      help={t('build.consumer.idempotentHelp')}
      bind:checked={fields.idempotent}
    />
    <Checkbox label={t('build.reconnect')} bind:checked={fields.reconnect} />
    <Checkbox label={t('build.tls')} bind:checked={fields.tls} />
    <FieldRows
      label={t('build.argumentsLabel')}
      known={[
        { name: 'x-priority', type: 'number', help: t('build.consumer.priorityHelp') },
        {
          name: 'x-stream-offset',
          type: 'string',
          choices: ['first', 'last', 'next'],
          help: t('build.consumer.offsetHelp'),
        },
      ]}
      bind:rows={fields.arguments}
    />
  {/snippet}
</ActorForm>
