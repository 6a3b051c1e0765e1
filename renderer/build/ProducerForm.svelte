<script lang="ts">
  import { ACTOR_LIMITS, type Producer } from '#tutorials/contract';
  import Send from '@lucide/svelte/icons/send-horizontal';
  import { untrack } from 'svelte';
  import { draftOf } from '../canvas/draft.svelte.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import {
    Button,
    Checkbox,
    FieldRows,
    NameField,
    NumberField,
    Select,
    TextField,
    toRows,
    toTable,
  } from '../ui/index.ts';
  import ActorForm from './ActorForm.svelte';
  import { useBuilder } from './builder.svelte.ts';
  import { keysOf } from './key-lines.ts';

  interface Props {
    producer: Producer;
  }

  const { producer }: Props = $props();
  const canvas = useCanvas();
  const builder = useBuilder();

  const TEXTS = ['contentType', 'messageId', 'correlationId', 'replyTo'] as const;
  const CONFIRMS = ['off', 'each', 'batch', 'transaction'] as const;

  const draft = draftOf(
    canvas.vhost,
    untrack(() => `producer ${producer.name}`),
    () => ({
      ...producer,
      routingKeys: producer.routingKeys.join('\n'),
      headers: toRows(producer.headers),
      texts: TEXTS.map((name) => ({ name, text: producer[name] ?? '' })),
      priority: producer.priority ?? null,
      expirationMs: producer.expirationMs ?? null,
    }),
  );
  const { fields, isChanged } = $derived(draft.current);
  const isEncoded = $derived(fields.bodyEncoding === 'base64');
  let burst = $state<number | null>(10);

  async function apply(): Promise<boolean> {
    const { texts, ...rest } = fields;
    const isApplied = await builder.changeActor({
      ...rest,
      ...Object.fromEntries(texts.map(({ name, text }) => [name, text || undefined])),
      routingKeys: keysOf(rest.routingKeys, producer.routingKeys),
      headers: toTable(rest.headers),
      priority: rest.priority ?? undefined,
      expirationMs: rest.expirationMs ?? undefined,
      // An emptied number field holds null.
      ratePerSecond: rest.ratePerSecond || 0,
    });
    if (isApplied) draft.discard();
    return isApplied;
  }

  async function send(count: number): Promise<void> {
    if (isChanged && !(await apply())) return;
    await canvas.actors.command(producer.name, { type: 'send', count });
  }
</script>

<div class="row sending">
  <Button variant="primary" icon={Send} onclick={() => send(1)}>{t('build.producer.send')}</Button>
  <Button onclick={() => send(burst ?? 1)}>{t('build.producer.burst')}</Button>
  <NumberField label={t('build.producer.burstSize')} hideLabel min={1} max={ACTOR_LIMITS.burst} bind:value={burst} />
</div>
<ActorForm {isChanged} onapply={apply} ondiscard={() => draft.discard()}>
  <NameField
    label={t('live.kinds.exchange')}
    placeholder={t('live.defaultExchange')}
    names={canvas.animator.structure?.exchanges.keys() ?? []}
    bind:value={fields.exchange}
  />
  <TextField
    label={t('build.producer.keys')}
    help={t('build.producer.keysHelp')}
    mono
    rows={Math.min(4, fields.routingKeys.split('\n').length)}
    bind:value={fields.routingKeys}
  />
  <TextField
    label={isEncoded ? `${t('build.body')} (base64)` : t('build.body')}
    help={isEncoded ? undefined : t('build.producer.bodyHelp')}
    mono
    rows={2}
    bind:value={fields.body}
  />
  <NumberField
    label={t('build.producer.rate')}
    help={t('build.producer.rateHelp')}
    step="any"
    max={ACTOR_LIMITS.ratePerSecond}
    bind:value={fields.ratePerSecond}
  />
  {#snippet more()}
    <FieldRows label={t('build.headers')} bind:rows={fields.headers} />
    <Checkbox label={t('build.persistent')} help={t('build.persistentHelp')} bind:checked={fields.persistent} />
    <Checkbox
      label={t('build.producer.mandatory')}
      help={t('build.producer.mandatoryHelp')}
      bind:checked={fields.mandatory}
    />
    <Select
      label={t('build.producer.confirms')}
      options={CONFIRMS.map((value) => ({ value, label: t(`build.producer.confirmModes.${value}`) }))}
      bind:value={fields.confirms}
    />
    <div class="columns">
      <NumberField label={t('build.producer.priority')} max={255} bind:value={fields.priority} />
      <NumberField label={t('build.producer.expiration')} bind:value={fields.expirationMs} />
      {#each fields.texts as field (field.name)}<TextField
          label={t(`build.producer.${field.name}`)}
          mono
          bind:value={field.text}
        />{/each}
    </div>
    <Checkbox label={t('build.reconnect')} bind:checked={fields.reconnect} />
    <Checkbox label={t('build.tls')} bind:checked={fields.tls} />
  {/snippet}
</ActorForm>

<style>
  .sending {
    gap: 6px;
  }
</style>
