<script lang="ts">
  import { session } from '../api/index.ts';
  import { Select } from '../ui/index.ts';
  import { word } from './columns.ts';

  interface Props {
    value: string;
    /** Offers the empty value, for every vhost, under this name. */
    allLabel?: string;
    disabled?: boolean;
  }

  let { value = $bindable(), allLabel, disabled }: Props = $props();

  const names = $derived([...new Set([...session.vhosts, value])].filter((name) => name !== ''));
  const options = $derived([
    ...(allLabel === undefined ? [] : [{ value: '', label: allLabel }]),
    ...names.map((name) => ({ value: name, label: name })),
  ]);
</script>

<Select label={word('vhost')} {disabled} {options} bind:value />
