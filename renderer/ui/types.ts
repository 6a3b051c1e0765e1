import type { LucideIcon } from '@lucide/svelte';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  hint?: string;
  run(): unknown;
}

export type Tone = 'neutral' | 'good' | 'bad' | 'warn' | 'info' | 'accent';

export interface FieldProps {
  label: string;
  help?: string;
  hideLabel?: boolean;
}
