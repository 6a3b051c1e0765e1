import type { CopyOmission } from '#broker/contract';
import { api, path, session } from '../api/index.ts';
import { REMOTE } from './remote-api.ts';

export interface Copy {
  vhost: string;
  omissions: CopyOmission[];
}

function freeName(remoteVhost: string): string {
  const stem = remoteVhost === '/' ? 'copy' : `copy-${remoteVhost}`;
  let name = stem;
  for (let number = 2; session.vhosts.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Makes a new local vhost with a remote one's topology and settings. A failure leaves nothing behind. */
export async function copyToLocal(remoteVhost: string): Promise<Copy> {
  await session.refresh();
  const vhost = freeName(remoteVhost);
  await api.put(path`/api/vhosts/${vhost}`);
  const omissions = await api
    .post<CopyOmission[]>(REMOTE + path`/copy/${remoteVhost}`, { into: vhost })
    .catch(async (error: unknown) => {
      await api.delete(path`/api/vhosts/${vhost}`);
      throw error;
    });
  await session.refresh();
  return { vhost, omissions };
}
