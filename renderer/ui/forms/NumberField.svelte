<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import type { FieldProps } from '../types.ts';
  import Field from './Field.svelte';

  interface Props extends FieldProps, Omit<HTMLInputAttributes, 'value'> {
    /** An empty field holds `null`; pass `required` to keep a form from submitting that. */
    value: number | null | undefined;
  }

  let { label, help, hideLabel, value = $bindable(), ...rest }: Props = $props();
</script>

<Field {label} {help} {hideLabel}>
  {#snippet children(control)}<input {...control} type="number" min="0" {...rest} bind:value />{/snippet}
</Field>
