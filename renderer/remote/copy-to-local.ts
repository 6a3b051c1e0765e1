import type { CopyOmission } from '#broker/contract';
import { api, session } from '../api/index.ts';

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
  await api('PUT /vhosts/:vhost', { vhost, body: {} });
  const omissions = await api('POST /warren/remote/copy/:vhost', { vhost: remoteVhost, body: { into: vhost } }).catch(
    async (error: unknown) => {
      await api('DELETE /vhosts/:vhost', { vhost });
      throw error;
    },
  );
  await session.refresh();
  return { vhost, omissions };
}
