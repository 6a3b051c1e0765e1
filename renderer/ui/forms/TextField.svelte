<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import type { FieldProps } from '../types.ts';
  import Field from './Field.svelte';
  import { applyEdit, withLineFeeds } from './line-ends.ts';

  interface Props extends FieldProps, Omit<HTMLInputAttributes, 'value'> {
    value: string;
    mono?: boolean;
    /** Makes it a text area this many lines high. */
    rows?: number;
  }

  let { label, help, hideLabel, value = $bindable(), mono = false, rows, ...rest }: Props = $props();
</script>

<Field {label} {help} {hideLabel}>
  {#snippet children(control)}
    {#if rows}
      <textarea
        class={{ mono }}
        {...control}
        {rows}
        placeholder={rest.placeholder}
        spellcheck="false"
        bind:value={() => withLineFeeds(value), (edited) => (value = applyEdit(value, edited))}></textarea>
    {:else}
      <input class={{ mono }} {...control} autocomplete="off" spellcheck="false" {...rest} bind:value />
    {/if}
  {/snippet}
</Field>
