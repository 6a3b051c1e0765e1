<script lang="ts">
  import { type Json, valueText } from '#broker/contract';
  import { t } from '../i18n/index.ts';

  interface Props {
    facts: readonly (readonly [name: string, value: Json])[];
  }

  const { facts }: Props = $props();
</script>

<dl class="facts small">
  {#each facts as [name, value], index (index)}
    <dt>{name}</dt>
    <dd>{typeof value === 'boolean' ? t(value ? 'ui.yes' : 'ui.no') : valueText(value)}</dd>
  {/each}
</dl>
