import type { Watch } from '#broker/contract';
import { api, path } from './index.ts';

export async function watch(vhost: string, kind: Watch['kind'], value: string): Promise<void> {
  await api.post(path`/api/warren/watches/${vhost}`, { kind, value });
}

export async function unwatch(vhost: string, { id }: Watch): Promise<void> {
  await api.delete(path`/api/warren/watches/${vhost}/${id}`);
}
