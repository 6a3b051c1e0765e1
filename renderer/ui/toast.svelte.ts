import { reasonOf } from '../api/http.ts';

interface ToastOptions {
  tone?: 'good' | 'bad' | 'warn' | 'neutral';
  action?: { label: string; run(): unknown };
}

const MOST_SHOWN = 3;
let lastId = 0;

export const toasts = $state<(ToastOptions & { id: number; text: string })[]>([]);

export function dismissToast(id: number): void {
  const index = toasts.findIndex((shown) => shown.id === id);
  if (index >= 0) toasts.splice(index, 1);
}

export function toast(text: string, options: ToastOptions = {}): void {
  // One with an action stays, since each of those acts on something of its own.
  const same = toasts.find((shown) => shown.text === text && !shown.action);
  if (same) dismissToast(same.id);
  const id = ++lastId;
  if (toasts.push({ id, text, ...options }) > MOST_SHOWN) toasts.shift();
  setTimeout(() => dismissToast(id), options.tone === 'bad' || options.action ? 9000 : 4000);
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
