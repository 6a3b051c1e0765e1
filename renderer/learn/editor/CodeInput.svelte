<script lang="ts">
  import { EditorState, Prec } from '@codemirror/state';
  import { EditorView, keymap } from '@codemirror/view';
  import { untrack } from 'svelte';
  import { t } from '../../i18n/index.ts';
  import { baseExtensions, faultyLineMark, settings } from './extensions.ts';
  import type { ProgramFile } from './program-file.svelte.ts';

  interface Props {
    file: ProgramFile;
    onrun: () => void;
  }

  const props: Props = $props();
  const file = untrack(() => props.file);

  let view = $state.raw<EditorView>();

  export function goTo(line: number): void {
    if (!view) return;
    const { doc } = view.state;
    view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
    view.focus();
  }

  function mount(parent: HTMLElement): () => void {
    const doc = untrack(() => file.source);
    const state = file.editorState ?? EditorState.create({ doc, extensions: [baseExtensions(), settings.of([])] });
    const created = new EditorView({
      parent,
      state,
      // The editor opens at the place where the learner was, or else at the first gap.
      scrollTo: EditorView.scrollIntoView(state.selection.main.head || Math.max(0, doc.indexOf('TODO')), {
        yMargin: 72,
      }),
      dispatchTransactions(transactions, target) {
        target.update(transactions);
        const text = transactions.some(({ docChanged }) => docChanged) ? target.state.doc.toString() : undefined;
        if (text !== undefined && text !== file.source) file.source = text;
      },
    });
    view = created;
    return () => {
      file.editorState = created.state;
      created.destroy();
    };
  }

  function run(): boolean {
    props.onrun();
    return true;
  }

  // The text also changes from outside: the starter is put back, or follows the language.
  $effect(() => {
    const insert = file.source;
    if (view && insert !== view.state.doc.toString())
      untrack(() => view?.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }));
  });

  $effect(() => {
    const label = t('editor.code', { file: file.name });
    const effects = settings.reconfigure([
      EditorState.readOnly.of(file.isReadOnly),
      EditorView.contentAttributes.of({ 'aria-label': label, 'aria-description': t('editor.keys'), tabindex: '0' }),
      Prec.highest(keymap.of([{ key: 'Mod-Enter', run }])),
      faultyLineMark(file.faultyLine),
    ]);
    view?.dispatch({ effects });
  });

  $effect(() => {
    const line = file.faultyLine;
    if (view && line !== undefined && line <= view.state.doc.lines)
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.doc.line(line).from, { yMargin: 36 }) });
  });
</script>

<div {@attach mount}></div>

<style>
  div {
    flex: 1;
    min-height: 0;
  }
</style>
