<script lang="ts">
  import TextField from './TextField.svelte';

  /** A name, with those that exist as suggestions. */
  interface Props {
    label: string;
    value: string;
    names: Iterable<string>;
    required?: boolean;
    placeholder?: string;
  }

  const MOST_SUGGESTED = 50;

  let { value = $bindable(), names, ...field }: Props = $props();
  const id = $props.id();
  const suggested = $derived([...names].filter((name) => name !== '' && name.includes(value)).slice(0, MOST_SUGGESTED));
</script>

<TextField {...field} mono list={id} bind:value />
<datalist {id}>
  {#each suggested as name (name)}<option value={name}></option>{/each}
</datalist>
