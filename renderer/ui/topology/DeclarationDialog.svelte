<script lang="ts" module>
  import type { DestinationKind } from '#broker/contract';
  import type { AppliedEdit } from '#tutorials/contract';
  import type { Spec } from './specs.ts';

  export interface DeclarationProps<Declared extends Spec> {
    vhost: string;
    /** The form changes this one, and without it makes a new one. */
    old?: Declared;
    ondone?: (spec: Spec, applied: AppliedEdit, isNew: boolean) => void;
    onclose: () => void;
  }
</script>

<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { t } from '../../i18n/index.ts';
  import { Dialog, TextField } from '../index.ts';
  import { proposeEdit } from '../plan/plan-api.ts';
  import { Planning } from '../plan/planning.svelte.ts';
  import PlanView from '../plan/PlanView.svelte';
  import { definitionOf, isSameDeclaration } from './specs.ts';

  /** The frame of a queue's or an exchange's form. It names the object, and declares it on the broker. */
  interface Props extends DeclarationProps<Spec> {
    kind: DestinationKind;
    specOf: (name: string) => Spec;
    children: Snippet;
  }

  const { kind, vhost, old, specOf, ondone, onclose, children }: Props = $props();

  let name = $state(untrack(() => old?.name ?? ''));

  const planning = new Planning(
    proposeEdit(
      untrack(() => vhost),
      () => [{ do: old ? 'redeclare' : 'create', definition: definitionOf(specOf(name)) }],
    ),
  );
  $effect(() => (old ? planning.follow() : undefined));

  async function submit(): Promise<void> {
    const [spec, done, isNew] = [specOf(name), ondone, !old];
    if (old && isSameDeclaration(old, spec)) throw new Error(t('build.unchanged'));
    const applied = await planning.apply();
    done?.(spec, applied, isNew);
  }
</script>

<Dialog
  title={t(old ? `build.${kind}.change` : `build.${kind}.title`)}
  description={old && t(`build.${kind}.redeclareWarning`)}
  width={520}
  submitLabel={t(old ? 'build.redeclare' : 'ui.create')}
  danger={Boolean(old)}
  onsubmit={submit}
  {onclose}
>
  <TextField label={t('build.name')} mono required disabled={Boolean(old)} bind:value={name} />
  {@render children()}
  {#snippet outcome()}{#if old}<PlanView {planning} isPatient={planning.plan !== undefined} />{/if}{/snippet}
</Dialog>
