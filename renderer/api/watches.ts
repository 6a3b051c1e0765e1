import type { Watch } from '#broker/contract';
import { api } from './index.ts';

export async function watch(vhost: string, kind: Watch['kind'], value: string): Promise<void> {
  await api('POST /warren/watches/:vhost', { vhost, body: { kind, value } });
}

export async function unwatch(vhost: string, { id }: Watch): Promise<void> {
  await api('DELETE /warren/watches/:vhost/:id', { vhost, id });
}
