import { reasonOf } from '../api/http.ts';
import type { Tone } from './types.ts';

interface Toast {
  id: number;
  text: string;
  tone: Tone;
}

const MOST_SHOWN = 3;
let lastId = 0;

export const toasts = $state<Toast[]>([]);

export function dismissToast(id: number): void {
  const index = toasts.findIndex((shown) => shown.id === id);
  if (index >= 0) toasts.splice(index, 1);
}

export function toast(text: string, { tone = 'neutral' }: { tone?: Tone } = {}): void {
  const same = toasts.find((shown) => shown.text === text);
  if (same) dismissToast(same.id);
  const id = ++lastId;
  if (toasts.push({ id, text, tone }) > MOST_SHOWN) toasts.shift();
  setTimeout(() => dismissToast(id), tone === 'bad' ? 9000 : 4000);
}

/** Runs an action and shows its failure as a toast; true when it succeeded. */
export async function attempt(action: () => unknown): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    toast(reasonOf(error), { tone: 'bad' });
    return false;
  }
}
