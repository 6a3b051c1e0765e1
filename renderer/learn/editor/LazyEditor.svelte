<script lang="ts">
  import { t } from '../../i18n/index.ts';
  import { EmptyState } from '../../ui/index.ts';
  import type { EditorModel } from './editor-model.ts';

  const { model }: { model: EditorModel } = $props();
</script>

<!-- CodeMirror is loaded only by those who open the editor. -->
{#await import('./Editor.svelte') then { default: Editor }}
  <Editor {model} />
{:catch}
  <EmptyState title={t('editor.unavailable')} body={t('ui.unreachable')} />
{/await}
