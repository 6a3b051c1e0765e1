import { bindingPath, type ApiBinding } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { remove } from '../live-data.svelte.ts';

export function deleteBinding(binding: ApiBinding): Promise<boolean> {
  const { source, destination, routing_key: key } = binding;
  return remove(bindingPath(binding), {
    title: t('manage.bindings.deleteTitle'),
    body: t('manage.bindings.deleteBody', { source, destination, key }),
    action: t('ui.delete'),
  });
}
