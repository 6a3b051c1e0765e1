<script lang="ts">
  import type { GlossaryTerm } from '#tutorials/contract';
  import { CodeBlock } from '../ui/index.ts';
  import { parseProse, type Piece } from './prose.ts';
  import Term from './Term.svelte';

  interface Props {
    text: string;
    inline?: boolean;
    /** These terms explain themselves where they first appear. */
    glossary?: readonly GlossaryTerm[];
  }

  const { text, inline = false, glossary = [] }: Props = $props();
  const pieces = $derived(parseProse(text, inline, glossary));
</script>

{#snippet draw(list: Piece[])}
  {#each list as piece, index (index)}
    {#if piece.kind === 'element'}
      <svelte:element this={piece.tag} href={piece.href}>{@render draw(piece.children)}</svelte:element>
    {:else if piece.kind === 'text'}
      {#if piece.term}<Term term={piece.term} text={piece.text} />{:else}{piece.text}{/if}
    {:else if piece.kind === 'code'}
      <code>{piece.text}</code>
    {:else}
      <CodeBlock code={piece.text} wrap />
    {/if}
  {/each}
{/snippet}

{#if inline}{@render draw(pieces)}{:else}<div class="stack prose">{@render draw(pieces)}</div>{/if}

<style>
  .prose {
    gap: 8px;
  }
  .prose :global(ul) {
    display: grid;
    gap: 8px;
    margin: 0;
    padding-left: 18px;
  }
</style>
