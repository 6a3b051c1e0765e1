import { preferences } from './preferences.svelte.ts';

// English and Chinese group digits alike.
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const fractional = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export function formatNumber(value: number): string {
  return (Math.abs(value) < 100 ? fractional : whole).format(value);
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${formatNumber(bytes / 1024 ** power)} ${units[power] ?? ''}`;
}

const DURATION_UNITS = [
  { ms: 86_400_000, en: 'd', 'zh-CN': '天' },
  { ms: 3_600_000, en: 'h', 'zh-CN': '小时' },
  { ms: 60_000, en: 'min', 'zh-CN': '分钟' },
  { ms: 1000, en: 's', 'zh-CN': '秒' },
];
const MILLISECOND = { ms: 1, en: 'ms', 'zh-CN': '毫秒' };

export function formatDuration(ms: number): string {
  const unit = DURATION_UNITS.find((candidate) => ms >= candidate.ms) ?? MILLISECOND;
  return `${formatNumber(ms / unit.ms)} ${unit[preferences.activeLanguage]}`;
}

const clock = new Intl.DateTimeFormat('en-GB', {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

export function formatTime(epochMs: number): string {
  return clock.format(epochMs);
}

export function formatDateTime(epochMs: number): string {
  return new Date(epochMs).toLocaleString(preferences.activeLanguage, { dateStyle: 'medium', timeStyle: 'medium' });
}

export function formatList(items: readonly string[]): string {
  return items.join(preferences.activeLanguage === 'en' ? ', ' : '、');
}
