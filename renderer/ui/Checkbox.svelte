<script lang="ts">
  interface Props {
    label: string;
    help?: string;
    checked: boolean;
    disabled?: boolean;
    onchange?: (checked: boolean) => void;
  }

  let { label, help, checked = $bindable(), disabled, onchange }: Props = $props();
  const id = $props.id();
</script>

<div class="checkbox">
  <input
    {id}
    type="checkbox"
    aria-describedby={help ? `${id}-help` : undefined}
    {disabled}
    bind:checked
    onchange={(event) => onchange?.(event.currentTarget.checked)}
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
