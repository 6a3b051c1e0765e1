import type { ApiBinding } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { bindingSpecOf } from '../../ui/topology/specs.ts';
import { destroy } from '../live-data.svelte.ts';

export function deleteBinding(binding: ApiBinding): Promise<boolean> {
  const { vhost, source, destination, routing_key: key } = binding;
  return destroy(
    vhost,
    { do: 'unbind', binding: bindingSpecOf(binding) },
    {
      title: t('manage.bindings.deleteTitle'),
      body: t('manage.bindings.deleteBody', { source, destination, key }),
      action: t('ui.delete'),
    },
  );
}
