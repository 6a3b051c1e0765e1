<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { t } from '../../i18n/index.ts';
  import Button from '../Button.svelte';
  import IconButton from '../IconButton.svelte';
  import Menu from '../Menu.svelte';
  import { FIELD_TYPES, type FieldRow, type FieldType, type KnownField } from './field-rows.ts';

  interface Props {
    label: string;
    rows: FieldRow[];
    known?: readonly KnownField[];
  }

  let { label, rows = $bindable(), known = [] }: Props = $props();

  const EXAMPLES: Partial<Record<FieldType, string>> = { decimal: '19.90', timestamp: '1700000000', bytes: 'base64' };

  const offered = $derived(known.filter((field) => !rows.some((row) => row.name === field.name)));

  function add(field?: KnownField): void {
    const text = field?.choices?.[0] ?? (field?.type === 'boolean' ? 'true' : '');
    rows = [...rows, { name: field?.name ?? '', type: field?.type ?? 'string', text }];
  }

  function retype(row: FieldRow): void {
    if (row.type === 'boolean' && row.text !== 'false') row.text = 'true';
  }
</script>

<fieldset class="stack tight">
  <legend>{label}</legend>
  {#each rows as row, index (row)}
    {const field = $derived(known.find((candidate) => candidate.name === row.name))}
    {const choices = $derived(row.type === 'boolean' ? ['true', 'false'] : field?.choices)}
    {const valueLabel = $derived(`${t('ui.fields.value')}: ${row.name}`)}
    <div class="entry">
      <input
        class="mono"
        aria-label={t('ui.fields.name')}
        placeholder={t('ui.fields.name')}
        spellcheck="false"
        bind:value={row.name}
      />
      <select aria-label="{t('ui.fields.type')}: {row.name}" bind:value={row.type} onchange={() => retype(row)}>
        {#each FIELD_TYPES as type (type)}<option value={type}>{t(`ui.fields.${type}`)}</option>{/each}
      </select>
      {#if choices}
        <select aria-label={valueLabel} bind:value={row.text}>
          {#each choices as choice (choice)}<option>{choice}</option>{/each}
        </select>
      {:else}
        <input
          class="mono"
          aria-label={valueLabel}
          placeholder={field?.unit ?? EXAMPLES[row.type] ?? t('ui.fields.value')}
          spellcheck="false"
          bind:value={row.text}
        />
      {/if}
      <IconButton
        icon={X}
        label={t('ui.fields.remove', { name: row.name })}
        onclick={() => (rows = rows.toSpliced(index, 1))}
      />
      {#if field}<p class="small muted">{field.help}{field.unit ? ` (${field.unit})` : ''}</p>{/if}
    </div>
  {/each}
  <div class="row">
    {#if offered.length > 0}
      <Menu
        size="small"
        label={t('ui.fields.addKnown')}
        items={offered.map((field) => ({ label: field.name, hint: field.unit, run: () => add(field) }))}
      />
    {/if}
    <Button size="small" icon={Plus} onclick={() => add()}>{t('ui.add')}</Button>
  </div>
</fieldset>

<style>
  fieldset {
    container-type: inline-size;
  }
  legend {
    margin-bottom: 4px;
    padding: 0;
    font-size: 12px;
    font-weight: 560;
  }
  .entry {
    display: grid;
    grid-template-columns: minmax(0, 5fr) minmax(0, 2.4fr) minmax(0, 3.6fr) auto;
    align-items: center;
    gap: 2px 5px;
  }
  p {
    grid-column: 1 / -1;
  }
  @container (width < 330px) {
    .entry {
      grid-template-columns: minmax(0, 1fr) minmax(0, 1fr) auto;
      margin-bottom: 4px;
    }
    .entry > :first-child {
      grid-column: 1 / -1;
    }
  }
</style>
