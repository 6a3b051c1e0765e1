<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import Square from '@lucide/svelte/icons/square';
  import { resource } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { attempt, Button, confirm, EmptyState, IconButton, Notice } from '../../ui/index.ts';
  import CodeInput from './CodeInput.svelte';
  import type { EditorModel } from './editor-model.ts';
  import OutputPane from './OutputPane.svelte';

  const { model }: { model: EditorModel } = $props();

  const file = $derived(model.file);
  const loading = resource(() => file.load());
  let input = $state<CodeInput>();

  async function restore(): Promise<void> {
    const [title, action] = [t('editor.restore.title'), t('editor.restore.action')];
    if (await confirm({ title, action, body: t('editor.restore.body', { file: file.name }) }))
      file.source = file.starter;
  }

  function run(): void {
    if (file.isLoaded) void attempt(() => model.run());
  }
</script>

<!-- If the host is away, the shell says so. -->
<svelte:window onfocus={() => Promise.allSettled([file.catchUp()])} />

<div class="editor">
  <div class="half">
    <div class="row bar">
      <div class="row files" role="group" aria-label={t('editor.files')}>
        {#each model.files as each (each)}
          <button class="row mono" aria-pressed={each === file} onclick={() => model.choose?.(each)}>
            {each.name}
            {#if each.isRunning}<span class="dot" role="img" aria-label={t('editor.running')}></span>{/if}
          </button>
        {/each}
      </div>
      {#if file.isReadOnly}
        <span class="small muted">{t('editor.readOnly')}</span>
      {:else if file.source !== file.starter}
        <IconButton icon={RotateCcw} label={t('editor.restore.title')} onclick={restore} />
      {/if}
    </div>
    {#if file.isLoaded}
      {#key file}<CodeInput {file} onrun={run} bind:this={input} />{/key}
    {:else if loading.error}
      <EmptyState title={t('editor.unavailable')} body={loading.error}>
        <Button onclick={() => loading.refresh()}>{t('editor.retry')}</Button>
      </EmptyState>
    {/if}
    {#if file.saveError}<Notice tone="warn">{t('editor.notSaved', { reason: file.saveError })}</Notice>{/if}
    {#if file.isInConflict}
      <Notice tone="warn">
        <div class="row wrap">
          <span class="grow">{t('editor.conflict.text')}</span>
          {#each ['other', 'own'] as const as keeps (keeps)}
            <Button size="small" onclick={() => file.resolveConflict(keeps)}>{t(`editor.conflict.${keeps}`)}</Button>
          {/each}
        </div>
      </Notice>
    {/if}
  </div>

  <div class="half output">
    <div class="row bar">
      <Button
        size="small"
        variant="primary"
        icon={Play}
        title={t('editor.runHelp')}
        disabled={!file.isLoaded}
        onclick={run}
      >
        {t(model.isExam ? 'editor.check' : 'editor.run')}
      </Button>
      <Button size="small" icon={Square} disabled={!model.isBusy} onclick={() => model.stop()}>
        {t('editor.stop')}
      </Button>
      {#if file.source.includes('argv')}
        <input
          class="mono grow"
          aria-label={t('editor.args')}
          placeholder={t('editor.args')}
          spellcheck="false"
          bind:value={file.args}
          onkeydown={({ key, isComposing }) => key === 'Enter' && !isComposing && run()}
        />
      {/if}
    </div>
    <OutputPane
      output={file.output}
      placeholder={t(model.isBusy ? 'editor.silent' : model.isExam ? 'editor.emptyExam' : 'editor.empty')}
      online={(line: number) => input?.goTo(line)}
    />
  </div>
</div>

<style>
  .editor {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(220px, 32%, 460px);
    height: 100%;
    background: var(--surface);
  }
  .half {
    display: flex;
    flex-direction: column;
  }
  .output {
    border-left: 1px solid var(--border);
    background: var(--page);
  }
  .bar {
    flex: none;
    gap: 6px;
    height: 36px;
    padding: 0 10px;
    border-bottom: 1px solid var(--border);
  }
  .files {
    flex: 1;
    gap: 2px;
  }
  .files button {
    gap: 6px;
    height: 24px;
    padding: 0 8px;
    border: 0;
    border-radius: 6px;
    background: none;
    color: var(--muted);
    font-family: var(--mono);
    font-size: 11.5px;
  }
  .files button:hover,
  .files button[aria-pressed='true'] {
    background: var(--sunken);
    color: var(--text);
  }
  .dot {
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--good);
  }
  .bar input.mono {
    width: 0;
    min-height: 26px;
    padding: 0 7px;
    border-radius: 6px;
    font-family: var(--mono);
    font-size: 11.5px;
  }
</style>
