import { api } from '../api/index.ts';
import { t } from '../i18n/index.ts';
import { toast } from '../ui/index.ts';

export async function setPaused(vhost: string, isPaused: boolean): Promise<void> {
  await api(`${isPaused ? 'PUT' : 'DELETE'} /warren/pause/:vhost`, { vhost });
}

export async function step(vhost: string): Promise<void> {
  const { delivered } = await api('POST /warren/step/:vhost', { vhost });
  if (!delivered) toast(t('live.time.nothingToStep'));
}
