<script lang="ts">
  import type { CopyOmission } from '#broker/contract';
  import { href } from '../api/index.ts';
  import { formatList, t } from '../i18n/index.ts';
  import { Button, type Column, Dialog, Table } from '../ui/index.ts';
  import type { Copy } from './copy-to-local.ts';

  interface Props {
    copy: Copy;
    onclose: () => void;
  }

  const { copy, onclose }: Props = $props();

  function reason({ why, keys = [] }: CopyOmission): string {
    if (why === 'exclusive' || why === 'not-readable' || why === 'pattern' || why === 'other-policy')
      return t(`remote.copy.why.${why}`, { there: keys[0], here: keys[1] });
    return t(`manage.definitions.why.${why}`, { keys: formatList(keys) });
  }

  const columns: Column<CopyOmission>[] = $derived([
    { id: 'kind', label: t('remote.copy.kind'), value: ({ kind }: CopyOmission) => kind },
    { id: 'name', label: t('remote.copy.name'), value: ({ name }: CopyOmission) => name },
    { id: 'why', label: t('remote.copy.difference'), value: reason },
  ]);
</script>

<Dialog
  title={t('remote.copy.partly', { vhost: copy.vhost })}
  description={t('remote.copy.neverCopied')}
  width={760}
  {onclose}
>
  <Table label={t('remote.copy.difference')} rows={copy.omissions} {columns} filterable={false} pageSize={10} />
  <div><Button variant="primary" href={href(['live', copy.vhost])}>{t('remote.copy.open')}</Button></div>
</Dialog>
