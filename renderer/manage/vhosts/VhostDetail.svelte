<script lang="ts">
  import type { ApiVhost } from '#broker/contract';
  import { href, urlOf } from '../../api/index.ts';
  import { formatList, t } from '../../i18n/index.ts';
  import { Button } from '../../ui/index.ts';
  import { deleteVhost } from '../actions.ts';
  import Charts from '../Charts.svelte';
  import { word, yesNo } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import PermissionList from '../users/PermissionList.svelte';
  import VhostForm from './VhostForm.svelte';

  interface Props {
    name: string;
  }

  const { name }: Props = $props();

  const url = $derived(urlOf('GET /vhosts/:vhost', { vhost: name }));
  const preset = $derived({ vhost: name });
  let isEditing = $state(false);
</script>

<Detail section="vhosts" {url} title={(vhost: ApiVhost) => vhost.name}>
  {#snippet actions(vhost: ApiVhost, leaveIf)}
    <Button href={href(['live', name])}>{t('manage.onCanvas')}</Button>
    <Button onclick={() => (isEditing = true)}>{t('ui.edit')}</Button>
    <Button variant="danger" onclick={() => leaveIf(deleteVhost(vhost))}>{t('ui.delete')}</Button>
  {/snippet}
  {#snippet children(vhost: ApiVhost)}
    <Charts {url} rates={['publish', 'deliver_get', 'ack', 'drop_unroutable']} />
    <Facts
      title={word('details')}
      facts={[
        [word('description'), vhost.description || null],
        [word('tags'), formatList(vhost.tags) || null],
        [word('defaultQueueType'), vhost.default_queue_type],
        [word('firehose'), yesNo(vhost.tracing)],
      ]}
    />
    <PermissionList url={urlOf('GET /vhosts/:vhost/permissions', { vhost: name })} {preset} />
    <PermissionList url={urlOf('GET /vhosts/:vhost/topic-permissions', { vhost: name })} {preset} isTopic />
    {#if isEditing}<VhostForm {vhost} onclose={() => (isEditing = false)} />{/if}
  {/snippet}
</Detail>
