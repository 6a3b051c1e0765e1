import type { ImportReport } from '#broker/contract';
import { api, navigate, path, session } from '../api/index.ts';
import { formatList, t } from '../i18n/index.ts';
import { toast } from '../ui/index.ts';
import { REMOTE } from './remote-api.ts';

const NAMES_SHOWN = 5;

function freeName(remoteVhost: string): string {
  const stem = remoteVhost === '/' ? 'copy' : `copy-${remoteVhost}`;
  let name = stem;
  for (let number = 2; session.vhosts.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Makes a new local vhost with a remote one's topology. A failure leaves nothing behind. */
export async function copyToLocal(remoteVhost: string): Promise<void> {
  const [definitions] = await Promise.all([api.get(REMOTE + path`/definitions/${remoteVhost}`), session.refresh()]);
  const vhost = freeName(remoteVhost);
  await api.put(path`/api/vhosts/${vhost}`);
  const { leftOut } = await api
    .post<ImportReport>(path`/api/warren/definitions/${vhost}`, definitions)
    .catch(async (error: unknown) => {
      await api.delete(path`/api/vhosts/${vhost}`);
      throw error;
    });
  await session.refresh();
  const names = formatList(leftOut.slice(0, NAMES_SHOWN).map(({ name }) => name));
  if (leftOut.length === 0) toast(t('remote.copy.done', { vhost }), { tone: 'good' });
  else toast(t('remote.copy.partly', { vhost, total: leftOut.length, names }), { tone: 'warn' });
  navigate(['live', vhost]);
}
