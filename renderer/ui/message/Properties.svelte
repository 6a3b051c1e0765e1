<script lang="ts">
  import { type MessageContent, valueLiteral } from '#broker/contract';
  import { t } from '../../i18n/index.ts';
  import Facts from '../Facts.svelte';
  import { Badge } from '../index.ts';
  import { indented } from './body-views.ts';

  interface Props {
    content: MessageContent;
  }

  const { content }: Props = $props();
  const properties = $derived(Object.entries(content.properties));
</script>

<section class="stack tight">
  <h3 class="eyebrow">{t('build.propertiesLabel')}</h3>
  {#if properties.length > 0}<Facts facts={properties} />{:else}<p class="small muted">{t('ui.none')}</p>{/if}
</section>
<section class="stack tight">
  <h3 class="eyebrow">{t('build.headers')}</h3>
  {#each content.headers as { name, type, value }, index (index)}
    <div>
      <div class="row"><strong class="mono grow">{name}</strong><Badge>{type}</Badge></div>
      <p class="mono">{typeof value === 'string' ? value : indented(valueLiteral(value))}</p>
    </div>
  {:else}
    <p class="small muted">{t('ui.none')}</p>
  {/each}
</section>

<style>
  .mono {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
