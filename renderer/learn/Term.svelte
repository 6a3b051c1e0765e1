<script lang="ts">
  import { Popover } from 'bits-ui';
  import type { GlossaryTerm } from '#tutorials/contract';
  import Prose from './Prose.svelte';

  interface Props {
    term: GlossaryTerm;
    text: string;
  }

  const { term, text }: Props = $props();
</script>

<Popover.Root>
  <!-- A line may break after a real button, which would begin the next one with a comma or a full stop. -->
  <Popover.Trigger openOnHover openDelay={250}>
    {#snippet child({ props })}<span {...props} class="term" role="button" tabindex="0">{text}</span>{/snippet}
  </Popover.Trigger><Popover.Portal>
    <Popover.Content class="popup glossary-card" side="top" sideOffset={6} collisionPadding={8} role="note">
      <strong>{term.term}</strong>
      <p><Prose text={term.definition} inline /></p>
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<style>
  .term {
    cursor: help;
    text-decoration: underline dotted var(--edge);
    text-underline-offset: 3px;
  }
  :global(.glossary-card) {
    max-width: 280px;
    padding: 10px 12px;
  }
</style>
