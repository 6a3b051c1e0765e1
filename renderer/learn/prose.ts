import { Lexer, type MarkedToken, type Token } from 'marked';
import type { GlossaryTerm } from '#tutorials/contract';
import { termMarker, type Run } from './terms.ts';

/** The part of Markdown that lessons use, as a tree that is drawn without any HTML being parsed. */
export type Piece =
  | ({ kind: 'text' } & Run)
  | { kind: 'code' | 'block'; text: string }
  | { kind: 'element'; tag: 'p' | 'strong' | 'em' | 'ul' | 'li' | 'a'; href?: string; children: Piece[] };

const TAGS = { paragraph: 'p', strong: 'strong', em: 'em', list_item: 'li' } as const;

export function parseProse(markdown: string, inline: boolean, glossary: readonly GlossaryTerm[]): Piece[] {
  const mark = termMarker(glossary);
  const convert = (tokens: Token[], plain: boolean): Piece[] =>
    (tokens as MarkedToken[]).flatMap((token): Piece | Piece[] => {
      switch (token.type) {
        case 'text':
          if (token.tokens) return convert(token.tokens, plain);
          return (plain ? [{ text: token.text }] : mark(token.text)).map((run) => ({ kind: 'text', ...run }));
        case 'escape':
          return { kind: 'text', text: token.text };
        case 'codespan':
          return { kind: 'code', text: token.text };
        case 'code':
          return { kind: 'block', text: token.text };
        case 'list':
          return { kind: 'element', tag: 'ul', children: convert(token.items, plain) };
        case 'link':
          return { kind: 'element', tag: 'a', href: token.href, children: convert(token.tokens, true) };
        case 'paragraph':
        case 'strong':
        case 'em':
        case 'list_item':
          // Bold names a button, which is no place for a definition.
          return {
            kind: 'element',
            tag: TAGS[token.type],
            children: convert(token.tokens, plain || token.type === 'strong'),
          };
        default:
          return [];
      }
    });
  return convert(inline ? Lexer.lexInline(markdown) : Lexer.lex(markdown), false);
}
