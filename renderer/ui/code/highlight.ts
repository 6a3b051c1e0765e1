import { createHighlighterCore, type ThemedToken } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';

const GRAMMARS = {
  c: () => import('shiki/langs/c.mjs'),
  go: () => import('shiki/langs/go.mjs'),
  ini: () => import('shiki/langs/ini.mjs'),
  java: () => import('shiki/langs/java.mjs'),
  javascript: () => import('shiki/langs/javascript.mjs'),
  json: () => import('shiki/langs/json.mjs'),
  python: () => import('shiki/langs/python.mjs'),
  shell: () => import('shiki/langs/shellscript.mjs'),
  xml: () => import('shiki/langs/xml.mjs'),
  yaml: () => import('shiki/langs/yaml.mjs'),
};

export type Grammar = keyof typeof GRAMMARS;

const highlighter = createHighlighterCore({
  themes: [import('shiki/themes/github-light-high-contrast.mjs'), import('shiki/themes/github-dark-default.mjs')],
  engine: createJavaScriptRegexEngine(),
});

export async function highlight(code: string, lang: Grammar, theme: 'light' | 'dark'): Promise<ThemedToken[][]> {
  const shiki = await highlighter;
  await shiki.loadLanguage(GRAMMARS[lang]);
  return shiki.codeToTokensBase(code, {
    lang,
    theme: theme === 'light' ? 'github-light-high-contrast' : 'github-dark-default',
    tokenizeMaxLineLength: 2000,
  });
}
