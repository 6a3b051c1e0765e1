import { api, navigate } from '../api/index.ts';
import type { RemoteAttachment } from '#broker/contract';

export function firstVhost({ vhosts }: RemoteAttachment): string {
  return vhosts.includes('/') ? '/' : (vhosts[0] ?? '/');
}

export async function leave(): Promise<void> {
  await api('DELETE /warren/remote');
  navigate(['remote']);
}
