<script lang="ts">
  import { type ApiPolicy, type DestinationKind, POLICY_TARGETS, policyKeyOf } from '#broker/contract';
  import { untrack } from 'svelte';
  import { t } from '../../i18n/index.ts';
  import {
    Dialog,
    FieldRows,
    NumberField,
    Select,
    TextField,
    toRows,
    toTable,
    type KnownField,
  } from '../../ui/index.ts';
  import { proposeEdit } from '../../ui/plan/plan-api.ts';
  import { Planning } from '../../ui/plan/planning.svelte.ts';
  import PlanView from '../../ui/plan/PlanView.svelte';
  import { knownFields } from '../../ui/topology/known-arguments.ts';
  import { word } from '../columns.ts';
  import { changed } from '../live-data.svelte.ts';

  interface Props {
    vhost: string;
    /** The form edits this one, or else makes a new one. */
    policy?: ApiPolicy;
    onclose: () => void;
  }

  const { vhost, policy, onclose }: Props = $props();

  const QUEUE_TYPES_OF = {
    all: ['quorum', 'stream'],
    queues: ['quorum', 'stream'],
    classic_queues: ['classic'],
    quorum_queues: ['quorum'],
    streams: ['stream'],
    exchanges: [],
  };

  const given = untrack(() => policy);
  const draft = $state({ name: given?.name ?? '', pattern: given?.pattern ?? '', priority: given?.priority ?? 0 });
  let target = $state(given?.['apply-to'] ?? 'queues');
  let rows = $state(toRows(given?.definition));

  /** A policy sets arguments under other names, and cannot set them all. */
  function policyFields(owner: DestinationKind, types: string[]): KnownField[] {
    return knownFields(owner, ...types).flatMap((field) => {
      const name = policyKeyOf(owner, field.name);
      return name ? [{ ...field, name }] : [];
    });
  }

  const known = $derived([
    ...policyFields('queue', QUEUE_TYPES_OF[target]),
    ...policyFields('exchange', target === 'all' || target === 'exchanges' ? ['direct'] : []),
  ]);

  const planning = new Planning(
    proposeEdit(
      untrack(() => vhost),
      () => {
        const { name, ...settings } = draft;
        const wanted = { ...settings, 'apply-to': target, definition: toTable(rows) };
        return [{ do: given ? 'change-policy' : 'create-policy', name, policy: wanted }];
      },
    ),
  );
  $effect(() => planning.follow());

  async function submit(): Promise<void> {
    if (Object.keys(toTable(rows)).length === 0) throw new Error(t('manage.policies.noSettings'));
    await planning.apply();
    changed();
  }
</script>

<Dialog
  title={policy ? t('manage.editNamed', { name: policy.name }) : t('manage.add.policies')}
  width={560}
  {onclose}
  onsubmit={submit}
>
  {#if !policy}<TextField label={word('name')} required bind:value={draft.name} />{/if}
  <TextField label={word('pattern')} help={t('manage.policies.patternHelp')} required mono bind:value={draft.pattern} />
  <div class="columns">
    <Select
      label={word('applyTo')}
      bind:value={target}
      options={POLICY_TARGETS.map((value) => ({ value, label: t(`manage.policies.target.${value}`) }))}
    />
    <NumberField
      label={word('priority')}
      help={t('manage.policies.priorityHelp')}
      required
      step={1}
      bind:value={draft.priority}
    />
  </div>
  <FieldRows label={word('definition')} {known} bind:rows />
  <p class="small muted">{t('manage.policies.warning')}</p>
  {#snippet outcome()}<PlanView {planning} isPatient />{/snippet}
</Dialog>
