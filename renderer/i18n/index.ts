import { createInstance } from 'i18next';
import type { TextKey, TextValues } from './catalogue.ts';
import { formatNumber } from './format.ts';
import { preferences } from './preferences.svelte.ts';

export type { Catalogue, TextKey, TextValues } from './catalogue.ts';
export * from './format.ts';
export { preferences };

function gather(files: Record<string, object>): { translation: object } {
  return { translation: Object.fromEntries(Object.values(files).flatMap((file) => Object.entries(file))) };
}

const translator = createInstance({
  resources: {
    en: gather(import.meta.glob<object>('./en/*.ts', { eager: true })),
    'zh-CN': gather(import.meta.glob<object>('./zh-CN/*.ts', { eager: true })),
  },
  fallbackLng: 'en',
  initAsync: false,
  nsSeparator: false,
  // Svelte escapes what it prints.
  interpolation: { escapeValue: false },
});
void translator.init();

/** Gives a key's text, and makes its reader follow the language. `count` picks between `key_one` and `key_other`. */
export function t(key: TextKey, values: TextValues = {}): string {
  const options = { lng: preferences.activeLanguage, replace: values };
  return typeof values.count === 'number'
    ? translator.t(key, { ...options, count: values.count, replace: { ...values, count: formatNumber(values.count) } })
    : translator.t(key, options);
}

/** Gives the text of the first of these keys that has one, or nothing. */
export function firstText(keys: string[]): string {
  return translator.t(keys, { lng: preferences.activeLanguage, defaultValue: '' });
}

const BACKTICK_STAND_IN = '\uF8FF';

/** Splits a text at the catalogue's backticks: the odd parts are code. Backticks inside values stay text. */
export function textParts(key: TextKey, values: TextValues = {}): string[] {
  const shielded = Object.entries(values).map(([name, value]): [string, TextValues[string]] => [
    name,
    typeof value === 'string' ? value.replaceAll('`', BACKTICK_STAND_IN) : value,
  ]);
  return t(key, Object.fromEntries(shielded))
    .split('`')
    .map((part) => part.replaceAll(BACKTICK_STAND_IN, '`'));
}
