<script lang="ts">
  import type { BindingView } from '#broker/contract';
  import Unlink from '@lucide/svelte/icons/unlink';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { formatNumber, t } from '../i18n/index.ts';
  import { Button, IconButton, Pager } from '../ui/index.ts';
  import { bindingLabel, exchangeLabel, routingType } from '../ui/topology/names.ts';
  import type { BindingSpec } from '../ui/topology/specs.ts';
  import { useEditor } from './editor.ts';

  interface Props {
    bindings: readonly BindingView[];
    /** The list names this end of each binding. */
    end: 'source' | 'destination';
    /** A new binding starts from this, and without it none can be added. */
    initial?: Partial<BindingSpec>;
  }

  const { bindings, end, initial }: Props = $props();
  const canvas = useCanvas();
  const editor = useEditor();

  const PAGE_SIZE = 10;
  let page = $state(0);

  function show({ source, destination, destinationKind }: BindingView): void {
    canvas.show(end === 'source' ? { kind: 'exchange', id: source } : { kind: destinationKind, id: destination });
  }
</script>

<section class="stack tight">
  <div class="row">
    <h3 class="eyebrow grow">{t('inspector.bindings')}</h3>
    {#if initial && canvas.can.edit}<Button size="small" onclick={() => editor.askForBinding(initial)}>
        {t('inspector.bind')}
      </Button>{/if}
  </div>
  {#each bindings.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) as binding (binding.id)}
    {const label = $derived(
      bindingLabel(binding, routingType(canvas.animator.structure?.exchanges.get(binding.source))),
    )}
    <div class="row small">
      <span class="grow row wrap ends">
        <code class="truncate" title={label}>{label}</code>
        {end === 'source' ? '←' : '→'}
        <button type="button" class="link truncate" title={exchangeLabel(binding[end])} onclick={() => show(binding)}>
          {exchangeLabel(binding[end])}
        </button>
      </span>
      {#if canvas.can.trace}
        <span class="muted numeric" title={t('inspector.matchedCount')}>{formatNumber(binding.counts.matched)}</span>
      {/if}
      {#if canvas.can.edit && binding.source !== ''}
        <IconButton
          icon={Unlink}
          label={t('inspector.unbind', { key: label })}
          onclick={() => editor.unbind(binding)}
        />
      {/if}
    </div>
  {:else}
    <p class="small muted">{t(`inspector.noBindings.${end}`)}</p>
  {/each}
  <Pager bind:page pageSize={PAGE_SIZE} total={bindings.length} />
</section>

<style>
  .ends {
    gap: 0 4px;
  }
  .ends > * {
    max-width: calc(100% - 18px);
  }
</style>
