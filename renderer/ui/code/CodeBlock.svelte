<script lang="ts">
  import { resource } from '../../api/resource.svelte.ts';
  import { preferences } from '../../i18n/index.ts';
  import CopyButton from '../CopyButton.svelte';
  import type { Grammar } from './highlight.ts';

  interface Props {
    code: string;
    language?: Grammar | 'text';
    label?: string;
    /** Lines are counted from 1, and the first marked one is scrolled into view. */
    marked?: readonly number[];
    maxHeight?: string;
    wrap?: boolean;
    /** In a narrow block the button would cover the text. */
    copyBelow?: boolean;
    /** A fragment that is only there to be read has no button. */
    copies?: boolean;
  }

  const {
    code,
    language = 'text',
    label,
    marked = [],
    maxHeight,
    wrap = false,
    copyBelow = false,
    copies = true,
  }: Props = $props();

  /** Longer texts stay plain, since colouring runs on the page's thread. */
  const LONGEST_COLOURED = 30_000;

  const coloured = resource(async () => {
    const [source, grammar, theme] = [code, language, preferences.activeTheme];
    if (grammar === 'text' || source.length > LONGEST_COLOURED) return undefined;
    const { highlight } = await import('./highlight.ts');
    return { source, lines: await highlight(source, grammar, theme) };
  });
  const lines: { content: string; color?: string }[][] = $derived(
    coloured.value?.source === code ? coloured.value.lines : code.split('\n').map((content) => [{ content }]),
  );

  let block = $state<HTMLElement>();
  $effect(() => {
    if (marked.length > 0) block?.querySelector('.marked')?.scrollIntoView({ block: 'nearest' });
  });
</script>

<div class={['code', { below: copyBelow || !copies }]}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take the keyboard) -->
  <pre
    class={{ wrapped: wrap }}
    bind:this={block}
    style:max-height={maxHeight}
    tabindex="0"
    role="group"
    aria-label={label}><code
      >{#each lines as line, index (index)}<span class={['line', { marked: marked.includes(index + 1) }]}
          >{#each line as token, place (place)}<span style:color={token.color}>{token.content}</span>{/each}{index <
          lines.length - 1
            ? '\n'
            : ''}</span
        >{/each}</code
    ></pre>
  {#if copies}<div class="copy"><CopyButton text={code} /></div>{/if}
</div>

<style>
  .code {
    position: relative;
    display: flex;
    min-width: 0;
    min-height: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--page);
  }
  pre {
    flex: 1;
    padding: 10px 0;
    overflow: auto;
    font-size: 12px;
    line-height: 1.6;
    tab-size: 4;
  }
  code {
    display: block;
    width: max-content;
    min-width: 100%;
    font-size: inherit;
  }
  .wrapped code {
    width: auto;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .line {
    display: block;
    padding: 0 12px;
  }
  .code:not(.below) .line:first-child {
    padding-right: 84px;
  }
  .marked {
    background: var(--accent-soft);
    box-shadow: inset 3px 0 var(--accent-line);
  }
  .copy {
    position: absolute;
    top: 6px;
    right: 8px;
  }
  .below {
    flex-direction: column;
  }
  .below .copy {
    position: static;
    align-self: flex-end;
    padding: 0 6px 6px;
  }
</style>
