<script lang="ts">
  import { attempt } from '../toast.svelte.ts';

  interface Props {
    label: string;
    help?: string;
    checked: boolean;
    disabled?: boolean;
    /** An owner who does not bind `checked` uses this. If it fails, the box goes back to what the owner says. */
    onchange?: (checked: boolean) => unknown;
  }

  let { label, help, checked = $bindable(), disabled, onchange }: Props = $props();
  const id = $props.id();

  let shown = $derived(checked);

  async function change(wanted: boolean): Promise<void> {
    shown = wanted;
    if (!onchange) checked = wanted;
    else if (!(await attempt(() => onchange(wanted)))) shown = checked;
  }
</script>

<div class="checkbox">
  <input
    {id}
    type="checkbox"
    aria-describedby={help ? `${id}-help` : undefined}
    {disabled}
    bind:checked={() => shown, (wanted) => void change(wanted)}
  />
  <label for={id}>{label}</label>
  {#if help}<p id="{id}-help" class="small muted">{help}</p>{/if}
</div>

<style>
  .checkbox {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    column-gap: 8px;
  }
  input {
    width: 15px;
    height: 15px;
    margin: 0;
  }
  p {
    grid-column: 2;
  }
</style>
