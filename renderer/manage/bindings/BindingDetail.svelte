<script lang="ts">
  import type { ApiBinding } from '#broker/contract';
  import { href, LOCAL } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Button, Notice } from '../../ui/index.ts';
  import TryKey from '../../ui/routing/TryKey.svelte';
  import BindingDialog from '../../ui/topology/BindingDialog.svelte';
  import { routingType } from '../../ui/topology/names.ts';
  import {
    type BindingAddress,
    type BindingSpec,
    bindingSpecOf,
    bindingUrl,
    findBinding,
    isSameBinding,
  } from '../../ui/topology/specs.ts';
  import { deleteBinding } from '../actions.ts';
  import { argumentFacts } from '../arguments-text.ts';
  import { word } from '../columns.ts';
  import Detail from '../Detail.svelte';
  import Facts from '../Facts.svelte';
  import Figures from '../Figures.svelte';
  import { bindingHref, bindingLabel, objectHref, objectLabel } from '../links.ts';
  import { follow } from '../live-data.svelte.ts';

  interface Props {
    address: BindingAddress;
  }

  const { address }: Props = $props();

  const { vhost } = $derived(address);
  const followed = follow(() => vhost);
  const bindings = $derived(followed.state?.bindings);
  let editing = $state.raw<BindingSpec>();

  function matchedBy(spec: BindingSpec): number | undefined {
    const found = [...(bindings?.values() ?? [])].find((other) => isSameBinding(other, spec));
    // The feed lists a binding of the default exchange only once it has been used.
    return found?.counts.matched ?? (bindings && spec.source === '' ? 0 : undefined);
  }

  async function showChanged(spec: BindingSpec): Promise<void> {
    const found = await findBinding(vhost, spec);
    if (found) location.replace(bindingHref(found));
  }
</script>

<Detail section="bindings" url={bindingUrl(address)} title={bindingLabel}>
  {#snippet actions(binding: ApiBinding, leaveIf)}
    <Button href={href(['live', vhost], { [binding.destination_type]: binding.destination })}>
      {t('manage.onCanvas')}
    </Button>
    {#if binding.source !== ''}
      <Button onclick={() => (editing = bindingSpecOf(binding))}>{t('ui.edit')}</Button>
      <Button variant="danger" onclick={() => leaveIf(deleteBinding(binding))}>{t('ui.delete')}</Button>
    {/if}
  {/snippet}
  {#snippet children(binding: ApiBinding)}
    {const { source, destination, destination_type: kind } = $derived(binding)}
    {const exchange = $derived(followed.state?.exchanges.get(source))}
    {#if source === ''}<Notice tone="info">{t('manage.exchanges.defaultRule')}</Notice>{/if}
    <Figures
      figures={[
        [t('manage.bindings.received'), exchange?.counts.received],
        [t('manage.bindings.matched'), matchedBy(bindingSpecOf(binding))],
      ]}
    />
    <div class="cards">
      <Facts
        title={word('details')}
        facts={[
          [word('vhost'), vhost],
          [word('exchange'), objectLabel(source), objectHref('exchange', vhost, source)],
          [word('type'), exchange?.type],
          [word('routingKey'), binding.routing_key || t('manage.bindings.noKey')],
          [word('to'), destination, objectHref(kind, vhost, destination)],
        ]}
      />
      <Facts title={word('arguments')} facts={argumentFacts(binding.arguments)} hint={t('ui.none')} mono />
    </div>
    <TryKey {vhost} exchange={source} source={LOCAL} usesHeaders={routingType(exchange) === 'headers'} />
  {/snippet}
</Detail>
{#if editing}<BindingDialog {vhost} old={editing} ondone={showChanged} onclose={() => (editing = undefined)} />{/if}
