import type { RemoteAttachment } from '#broker/contract';
import { api, navigate } from '../api/index.ts';

export const REMOTE = '/api/warren/remote';

export function firstVhost({ vhosts }: RemoteAttachment): string {
  return vhosts.includes('/') ? '/' : (vhosts[0] ?? '/');
}

export async function leave(): Promise<void> {
  await api.delete(REMOTE);
  navigate(['remote']);
}
