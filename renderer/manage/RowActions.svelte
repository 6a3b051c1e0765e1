<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { t } from '../i18n/index.ts';
  import { IconButton } from '../ui/index.ts';

  interface Props {
    /** A screen reader calls the row by this name. */
    name: string;
    /** This links to the row's own page when no cell does. */
    href?: string;
    onedit?: () => void;
    ondelete?: () => unknown;
  }

  const { name, href, onedit, ondelete }: Props = $props();
</script>

<span>
  {#if onedit}<IconButton icon={Pencil} label={t('manage.editNamed', { name })} onclick={onedit} />{/if}
  {#if ondelete}<IconButton icon={Trash} label={t('manage.deleteNamed', { name })} onclick={ondelete} />{/if}
  {#if href}<IconButton icon={ChevronRight} label={t('manage.openNamed', { name })} {href} />{/if}
</span>

<style>
  span {
    display: inline-flex;
    margin-block: -4px;
    vertical-align: middle;
  }
</style>
