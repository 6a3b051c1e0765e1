import type { Preferences as Choices } from '#broker/contract';
import { MediaQuery } from 'svelte/reactivity';

type Language = Exclude<Choices['language'], 'auto'>;
type Theme = Exclude<Choices['theme'], 'auto'>;

const prefersDark = new MediaQuery('(prefers-color-scheme: dark)');

/** The look of the studio. `auto` follows the browser until the user chooses. */
class Preferences {
  language = $state<Language | 'auto'>('auto');
  theme = $state<Theme | 'auto'>('auto');
  client = $state<NonNullable<Choices['client']>>('amqplib');

  get activeLanguage(): Language {
    if (this.language !== 'auto') return this.language;
    return navigator.language.toLowerCase().startsWith('zh') ? 'zh-CN' : 'en';
  }

  get activeTheme(): Theme {
    if (this.theme !== 'auto') return this.theme;
    return prefersDark.current ? 'dark' : 'light';
  }
}

export const preferences = new Preferences();
