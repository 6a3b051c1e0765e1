<script lang="ts">
  import { t } from '../../i18n/index.ts';
  import { Rich } from '../../ui/index.ts';
  import { KEPT_LINES, type Output } from './output.svelte.ts';
  import type { Ending } from './sandbox.ts';

  interface Props {
    output: Output;
    /** This is shown until something has been printed. */
    placeholder: string;
    online: (line: number) => void;
  }

  const { output, placeholder, online }: Props = $props();

  let pane = $state<HTMLElement>();
  let isAtEnd = true;

  // The pane follows the output, unless the reader has scrolled up.
  $effect.pre(() => {
    if (pane && output.lines.length > 0) isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 24;
  });
  $effect(() => {
    if (pane && output.lines.length > 0 && isAtEnd) pane.scrollTop = pane.scrollHeight;
  });

  const isCalm = (ending: Ending): boolean =>
    ending.reason === 'stopped' || (ending.reason === 'exit' && ending.code === 0);
</script>

{#snippet ended(ending: Ending, run: number | undefined)}
  {#if ending.reason === 'error'}
    <span class="mono">{ending.text}</span>
    {#if ending.isMissingModule}<span><Rich key="editor.modules" /></span>{/if}
  {:else if ending.reason === 'exit'}
    {t('editor.ended.exit', { code: ending.code })}
  {:else if ending.reason === 'stopped' && run !== undefined}
    {t('editor.ended.killed')}
  {:else}
    {t(`editor.ended.${ending.reason}`, { seconds: 'seconds' in ending ? ending.seconds : 0 })}
  {/if}
  {#if 'line' in ending && ending.line !== undefined}
    {const line = $derived(ending.line)}
    <button class="link" onclick={() => online(line)}>{t('editor.line', { line })}</button>
  {/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keyboard) -->
<div class="pane" role="log" aria-label={t('editor.output')} tabindex="0" bind:this={pane}>
  {#if output.isCut}<p class="note muted">{t('editor.cut', { count: KEPT_LINES })}</p>{/if}
  {#each output.lines as line (line.id)}
    <div class="line">
      {#if line.run !== undefined}<span class="run numeric" title={t('editor.runNumber', { run: line.run })}>
          {line.run}
        </span>{/if}
      {#if line.kind === 'started'}
        <p class="note muted">{t('editor.started')}</p>
      {:else if line.kind === 'ended'}
        <p class={['note', isCalm(line.ending) ? 'muted' : 'failure']}>{@render ended(line.ending, line.run)}</p>
      {:else}
        <pre class={{ bad: line.kind === 'stderr' }}>{line.text}</pre>
      {/if}
    </div>
  {:else}
    <p class="note muted">{placeholder}</p>
  {/each}
</div>

<style>
  .pane {
    flex: 1;
    min-height: 0;
    padding: 8px 12px;
    outline-offset: -2px;
    overflow: auto;
    overflow-wrap: anywhere;
  }
  .line {
    display: flex;
    gap: 7px;
  }
  .run {
    flex: none;
    min-width: 16px;
    height: 16px;
    margin-top: 1px;
    border-radius: 4px;
    background: var(--border);
    font-size: 10.5px;
    line-height: 16px;
    text-align: center;
  }
  pre {
    min-width: 0;
    min-height: 18px;
    margin: 0;
    font-size: 11.5px;
    line-height: 18px;
    white-space: pre-wrap;
  }
  .note {
    font-size: 12px;
    line-height: 18px;
  }
  .failure {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: start;
    gap: 4px;
    min-width: 0;
    margin: 3px 0;
    padding: 7px 10px;
    border-radius: var(--radius);
    background: var(--bad-soft);
    color: var(--bad);
  }
  .failure .link {
    color: inherit;
    font-weight: 600;
    text-decoration: underline;
  }
</style>
