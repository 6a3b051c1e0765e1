import { api, path } from '../api/index.ts';
import { t } from '../i18n/index.ts';
import { toast } from '../ui/index.ts';

export async function setPaused(vhost: string, isPaused: boolean): Promise<void> {
  const url = path`/api/warren/pause/${vhost}`;
  await (isPaused ? api.put(url) : api.delete(url));
}

export async function step(vhost: string): Promise<void> {
  const { delivered } = await api.post<{ delivered: boolean }>(path`/api/warren/step/${vhost}`);
  if (!delivered) toast(t('live.time.nothingToStep'));
}
