<script lang="ts" module>
  import type { ObjectKind, Spec } from './topology.ts';

  export interface DeclarationProps<Declared extends Spec> {
    vhost: string;
    /** The one to change; without it the form makes a new one. */
    old?: Declared;
    /** How many messages `old` holds. */
    held?: number;
    ondone?: (spec: Spec, lost: number) => void;
    onclose: () => void;
  }
</script>

<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { formatNumber, t } from '../i18n/index.ts';
  import { Dialog, Notice, TextField } from '../ui/index.ts';
  import { redeclare } from './restoring.ts';
  import { declare, isSameDeclaration, refuseTaken } from './topology.ts';

  /** The frame of a queue's or an exchange's form. It names the object, and declares it on the broker. */
  interface Props extends DeclarationProps<Spec> {
    kind: ObjectKind;
    specOf: (name: string) => Spec;
    children: Snippet;
  }

  const { kind, vhost, old, held = 0, specOf, ondone, onclose, children }: Props = $props();

  let name = $state(untrack(() => old?.name ?? ''));

  async function submit(): Promise<void> {
    const [spec, lost] = [specOf(name), held];
    if (!old) {
      await refuseTaken(vhost, kind, name);
      await declare(vhost, spec);
    } else if (isSameDeclaration(old, spec)) {
      throw new Error(t('build.unchanged'));
    } else {
      await redeclare(vhost, spec);
    }
    ondone?.(spec, lost);
  }
</script>

<Dialog
  title={t(old ? `build.${kind}.change` : `build.${kind}.title`)}
  width={520}
  submitLabel={t(old ? 'build.redeclare' : 'ui.create')}
  danger={Boolean(old)}
  onsubmit={submit}
  {onclose}
>
  {#if old}<Notice tone="warn">{t(`build.${kind}.redeclareWarning`, { messages: formatNumber(held) })}</Notice>{/if}
  <TextField label={t('build.name')} mono required disabled={Boolean(old)} bind:value={name} />
  {@render children()}
</Dialog>
