import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { javascriptLanguage, localCompletionSource } from '@codemirror/lang-javascript';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { Compartment, type Extension } from '@codemirror/state';
import { Decoration, EditorView, highlightActiveLine, keymap, lineNumbers, tooltips } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { completeAmqplib } from './completion.ts';

/** This holds what the component changes while the editor lives. */
export const settings = new Compartment();

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--accent)' },
  { tag: [tags.string, tags.special(tags.string), tags.regexp], color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warn)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--info)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const theme = EditorView.theme({
  '&': { height: '100%', fontSize: '12px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', fontVariantLigatures: 'none', lineHeight: '18px' },
  '.cm-content': { padding: '8px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { border: '0', background: 'var(--surface)', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '34px', padding: '0 6px' },
  '.cm-activeLine': { background: 'none' },
  '&.cm-focused .cm-activeLine:not(.faulty)': { background: 'color-mix(in srgb, var(--sunken) 60%, transparent)' },
  '.cm-line.faulty': { background: 'var(--bad-soft)', boxShadow: 'inset 3px 0 var(--bad)' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--border)' },
  '.cm-snippetField': { background: 'var(--info-soft)' },
  '.cm-tooltip': {
    border: '1px solid var(--border)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface)',
    boxShadow: 'var(--shadow-raised)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { maxHeight: '184px', padding: '4px', fontFamily: 'var(--mono)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '2px 6px', borderRadius: '5px', lineHeight: '18px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    background: 'var(--accent-soft)',
    color: 'inherit',
  },
  '.cm-completionMatchedText': { color: 'var(--accent)', fontWeight: '650', textDecoration: 'none' },
  '.cm-completionDetail': { marginLeft: '0', color: 'var(--muted)', fontStyle: 'normal' },
  '.cm-tooltip.cm-completionInfo': { width: '250px', margin: '0 4px', padding: '7px 10px', fontFamily: 'var(--font)' },
});

export function baseExtensions(): Extension {
  return [
    javascriptLanguage,
    syntaxHighlighting(colours),
    theme,
    lineNumbers(),
    EditorView.lineWrapping,
    highlightActiveLine(),
    history(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    autocompletion({ override: [completeAmqplib, localCompletionSource], icons: false }),
    // The panel is low, and would cut the list off.
    tooltips({ parent: document.body }),
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...historyKeymap,
      { key: 'Tab', run: acceptCompletion },
      indentWithTab,
    ]),
  ];
}

export function faultyLineMark(line: number | undefined): Extension {
  return EditorView.decorations.compute(['doc'], ({ doc }) =>
    line === undefined || line > doc.lines
      ? Decoration.none
      : Decoration.set(Decoration.line({ class: 'faulty' }).range(doc.line(line).from)),
  );
}
