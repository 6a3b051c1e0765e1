<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { FieldProps } from '../types.ts';

  interface Props extends FieldProps {
    /** Receives the attributes that tie a control to its label and help. */
    children: Snippet<[{ id: string; 'aria-describedby'?: string }]>;
  }

  const { label, help, hideLabel = false, children }: Props = $props();
  const id = $props.id();
</script>

<div class="stack field">
  <label class={{ 'visually-hidden': hideLabel }} for={id}>{label}</label>
  {@render children({ id, 'aria-describedby': help ? `${id}-note` : undefined })}
  {#if help}<p id="{id}-note" class="small muted">{help}</p>{/if}
</div>

<style>
  .field {
    position: relative;
    gap: 3px;
  }
  label {
    font-size: 12px;
    font-weight: 560;
  }
</style>
