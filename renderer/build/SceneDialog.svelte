<script lang="ts">
  import type { Scene } from '#tutorials/contract';
  import { api, resource } from '../api/index.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { preferences, t } from '../i18n/index.ts';
  import { Checkbox, Dialog } from '../ui/index.ts';
  import { proposeEdit } from '../ui/plan/plan-api.ts';
  import { Planning } from '../ui/plan/planning.svelte.ts';
  import PlanView from '../ui/plan/PlanView.svelte';
  import { useBuilder } from './builder.svelte.ts';

  interface Props {
    /** Without a file, the ready-made scenes are offered. */
    file?: { title: string; scene: Scene };
    onclose: () => void;
  }

  const { file, onclose }: Props = $props();
  const canvas = useCanvas();
  const builder = useBuilder();

  const readyMade = resource(async () =>
    file ? [] : api('GET /warren/scenes', { query: { language: preferences.activeLanguage } }),
  );
  let index = $state(0);
  let replace = $state(false);
  const chosen = $derived(file ?? readyMade.value?.[index]);

  const planning = new Planning(
    proposeEdit(
      canvas.vhost,
      () => chosen && [{ do: 'open-scene', scene: chosen.scene, mode: replace ? 'replace' : 'beside' }],
    ),
  );
  $effect(() => planning.follow());

  async function open(): Promise<void> {
    if (!chosen) throw new Error(readyMade.error ?? t('ui.loading'));
    builder.openedScene(chosen.title, chosen.scene, replace, await planning.apply());
  }
</script>

<Dialog
  title={file?.title ?? t('build.scenes.readyMade')}
  width={520}
  submitLabel={t('build.scenes.submit')}
  danger={replace}
  onsubmit={open}
  {onclose}
>
  {#if file}
    {const { exchanges, queues, bindings, actors } = $derived(file.scene)}
    <p>
      {t('build.scenes.holds', {
        exchanges: exchanges.length,
        queues: queues.length,
        bindings: bindings.length,
        actors: actors.length,
      })}
    </p>
  {:else}
    <div class="stack tight" role="radiogroup" aria-label={t('build.scenes.readyMade')}>
      {#each readyMade.value ?? [] as { id, title, summary }, place (id)}
        <label class="row">
          <input type="radio" name="scene" value={place} bind:group={index} />
          <span><strong>{title}</strong><br /><span class="small muted">{summary.replaceAll('`', '')}</span></span>
        </label>
      {/each}
    </div>
  {/if}
  {#snippet outcome()}
    {#if canvas.whole.nodes.size > 0}
      <Checkbox label={t('build.scenes.replace')} help={t('build.scenes.replaceHelp')} bind:checked={replace} />
    {/if}
    <PlanView {planning} />
  {/snippet}
</Dialog>

<style>
  label {
    gap: 10px;
    padding: 7px 10px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    cursor: pointer;
  }
  label:has(:checked) {
    border-color: var(--accent-line);
    background: var(--accent-soft);
  }
</style>
