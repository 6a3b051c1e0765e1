<script lang="ts">
  import { untrack } from 'svelte';
  import type { Entry, StepView } from '#tutorials/contract';
  import { Button, Select, TextField } from '../ui/index.ts';

  interface Props {
    control: StepView['controls'][number];
    disabled: boolean;
    pressed: boolean;
    /** What Show me has entered in the fields. */
    entry: Entry | undefined;
    onpress: (values: Record<string, string>) => unknown;
    oninput: (values: Record<string, string>) => void;
  }

  const { control, disabled, pressed, entry, onpress, oninput }: Props = $props();

  let values = $state(untrack(() => Object.fromEntries(control.fields.map(({ name, initial }) => [name, initial]))));

  // Every status repeats the entry, and only a new one may replace what the learner has typed since.
  const enteredAt = $derived(entry?.revision);
  $effect(() => {
    if (enteredAt !== undefined) values = untrack(() => ({ ...entry?.values }));
  });

  $effect(() => {
    const current = { ...values };
    untrack(() => oninput(current));
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onpress({ ...values });
  }
</script>

<form class={{ wide: control.fields.length > 0, pressed }} aria-label={control.label} onsubmit={submit}>
  {#each control.fields as { name, label, options } (name)}
    {const read = (): string => values[name] ?? ''}
    {const write = (value: string): void => void (values[name] = value)}
    <div class="field">
      {#if options}
        <Select
          {label}
          bind:value={read, write}
          options={options.map((option) => ({ ...option, label: option.label.replaceAll('`', '') }))}
        />
      {:else}
        <TextField {label} mono bind:value={read, write} />
      {/if}
    </div>
  {/each}
  <Button type="submit" {disabled}>{control.label}</Button>
</form>

<style>
  form {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: 6px;
    max-width: 100%;
  }
  .wide {
    width: 100%;
  }
  .field {
    flex: 1 1 88px;
    min-width: 0;
  }
  form :global(.button) {
    height: auto;
    min-height: 32px;
    max-width: 100%;
    border-color: var(--accent-line);
    background: var(--accent-soft);
    color: var(--accent);
    white-space: normal;
  }
  .pressed :global(.button) {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
