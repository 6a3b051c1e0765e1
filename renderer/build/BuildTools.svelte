<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Plus from '@lucide/svelte/icons/plus';
  import Shapes from '@lucide/svelte/icons/shapes';
  import Undo from '@lucide/svelte/icons/undo-2';
  import { describeEdit } from '../canvas/edits.svelte.ts';
  import { useCanvas } from '../canvas/state.svelte.ts';
  import { t } from '../i18n/index.ts';
  import { Button, Menu } from '../ui/index.ts';
  import { useBuilder } from './builder.svelte.ts';
  import { pickScene, saveScene } from './scenes.ts';

  const canvas = useCanvas();
  const builder = useBuilder();

  const additions = $derived(
    (['producer', 'exchange', 'queue', 'consumer'] as const).map((kind) => ({
      label: t(`live.kinds.${kind}`),
      run: (): unknown =>
        kind === 'queue' || kind === 'exchange' ? (builder.dialog = { kind }) : builder.addActor(kind),
    })),
  );
  const { latest } = $derived(builder.edits);

  async function openFile(): Promise<void> {
    const file = await pickScene();
    if (file) builder.dialog = { kind: 'scenes', file };
  }
</script>

<span class="row wide">
  {#each additions as { label, run } (label)}<Button
      icon={Plus}
      aria-label={t('build.add', { kind: label })}
      onclick={run}
    >
      {label}
    </Button>{/each}
</span>
<span class="narrow"><Menu label={t('ui.add')} icon={Plus} items={additions} /></span>
<Menu
  label={t('build.scenes.menu')}
  items={[
    { label: t('build.scenes.readyMade'), icon: Shapes, run: () => (builder.dialog = { kind: 'scenes' }) },
    { label: t('build.scenes.open'), icon: FolderOpen, run: openFile },
    { label: t('build.scenes.save'), icon: Download, run: () => saveScene(canvas.vhost, canvas.positions) },
  ]}
/>
<Button
  icon={Undo}
  label={latest ? t('build.undo.of', { label: describeEdit(latest) }) : t('build.undo.button')}
  disabled={!latest}
  onclick={() => builder.edits.undo()}
/>

<style>
  .wide {
    gap: 6px;
  }
  .narrow {
    display: none;
  }
  @container (width < 830px) {
    .wide {
      display: none;
    }
    .narrow {
      display: flex;
    }
  }
</style>
