<script lang="ts">
  import { textParts, type TextKey, type TextValues } from '../i18n/index.ts';

  /** A catalogue text whose backticked parts are shown as code. */
  interface Props {
    key: TextKey;
    values?: TextValues;
  }

  const { key, values }: Props = $props();
</script>

{#each textParts(key, values) as part, index (index)}{#if index % 2 === 1}<code>
      {part === '' ? '""' : part}
    </code>{:else}{part}{/if}{/each}
