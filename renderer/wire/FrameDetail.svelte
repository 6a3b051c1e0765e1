<script lang="ts">
  import { protocolFamily, type WireField, type WireFrame } from '#broker/contract';
  import { firstText, t } from '../i18n/index.ts';

  interface Props {
    frame: WireFrame;
    protocol: string | undefined;
  }

  const { frame, protocol = '' }: Props = $props();

  const MOST_BYTES = 48;

  const explain = (key: string): string =>
    firstText([`wire.protocols.${protocolFamily(protocol)}.${key}`, `wire.${key}`]);
  const meaning = $derived(explain(`meanings.${frame.name.replace('.', '-')}`));
  const kept = $derived(frame.hex.length / 2);

  function bytesOf({ offset, length }: WireField): string {
    const hex = frame.hex.slice(offset * 2, (offset + Math.min(length, MOST_BYTES)) * 2);
    return hex.replace(/..(?!$)/g, '$& ') + (length > MOST_BYTES ? ' …' : '');
  }
</script>

<p><strong class="mono">{frame.name}</strong> {meaning}</p>
{#if kept < frame.size}<p class="small warn">{t('wire.cutShort', { kept, size: frame.size })}</p>{/if}
<table class="small">
  <thead class="muted">
    <tr><th>{t('wire.field')}</th><th>{t('wire.value')}</th><th>{t('wire.bytes')}</th><th>{t('wire.meaning')}</th></tr>
  </thead>
  <tbody>
    {#each frame.fields as field, place (place)}
      <tr>
        <th scope="row" class="mono">{field.name}</th>
        <td class="mono value">{field.value === '' ? '""' : field.value}</td>
        <td class="mono muted">{bytesOf(field)}</td>
        <td class="muted meaning">{explain(`fields.${field.name}`)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    margin-top: 4px;
    table-layout: fixed;
    line-height: 1.35;
  }
  th,
  td {
    padding: 2px 8px 2px 0;
    border-bottom: 1px solid var(--border);
    vertical-align: top;
    overflow-wrap: anywhere;
  }
  thead th:last-child {
    width: 38%;
  }
  .value {
    font-weight: 600;
  }
  .meaning {
    font-size: 11px;
  }
</style>
