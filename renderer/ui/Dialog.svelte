<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import { reasonOf } from '../api/http.ts';
  import { t } from '../i18n/index.ts';
  import Button from './Button.svelte';
  import IconButton from './IconButton.svelte';
  import Notice from './Notice.svelte';

  /** The dialog is open for as long as it is mounted. */
  interface Props {
    title: string;
    description?: string;
    width?: number;
    onclose: () => void;
    /** Makes it a form: success closes the dialog, and a failure is shown inside it. */
    onsubmit?: () => unknown;
    submitLabel?: string;
    danger?: boolean;
    children?: Snippet;
    /** This says what the button will do, so it stays in view however long the form is. */
    outcome?: Snippet;
  }

  const {
    title,
    description,
    width = 460,
    onclose,
    onsubmit,
    submitLabel,
    danger = false,
    children,
    outcome,
  }: Props = $props();

  let form = $state<HTMLFormElement>();
  let failure = $state<string>();
  let isBusy = false;

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (isBusy || !onsubmit) return;
    isBusy = true;
    try {
      await onsubmit();
      onclose();
    } catch (error) {
      failure = reasonOf(error);
    }
    isBusy = false;
  }

  /** A key that is held down would go on to accept whatever the dialog shows next. */
  function ignoreHeldEnter(event: KeyboardEvent): void {
    if (event.repeat && event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  }

  function focusFirstField(event: Event): void {
    const field = form?.querySelector<HTMLElement>(':is(input, select, textarea):enabled, footer button');
    if (!field) return;
    event.preventDefault();
    field.focus();
  }
</script>

<Dialog.Root bind:open={() => true, () => onclose()}>
  <Dialog.Portal>
    <Dialog.Overlay class="overlay" />
    <Dialog.Content
      class="popup dialog"
      style="width: {width}px"
      onOpenAutoFocus={focusFirstField}
      onkeydown={ignoreHeldEnter}
    >
      <form bind:this={form} onsubmit={submit}>
        <div class="row heading">
          <Dialog.Title level={2} class="grow dialog-title">{title}</Dialog.Title>
          <IconButton icon={X} label={t('ui.close')} onclick={onclose} />
        </div>
        <div class="stack body">
          {#if description}<Dialog.Description class="muted">{description}</Dialog.Description>{/if}
          {@render children?.()}
        </div>
        {#if outcome}<div class="outcome stack tight">{@render outcome()}</div>{/if}
        {#if failure}<div class="failure"><Notice tone="bad">{failure}</Notice></div>{/if}
        {#if onsubmit}
          <footer class="row">
            <Button onclick={onclose}>{t('ui.cancel')}</Button>
            <Button type="submit" variant={danger ? 'danger' : 'primary'}>{submitLabel ?? t('ui.save')}</Button>
          </footer>
        {/if}
      </form>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global(.dialog) {
    position: fixed;
    top: 8vh;
    left: 50%;
    max-width: calc(100vw - 32px);
    translate: -50% 0;
    overflow-wrap: anywhere;
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: 86vh;
  }
  .heading {
    padding: 14px 14px 6px 18px;
    font-size: 15.5px;
    font-weight: 650;
  }
  .body {
    padding: 4px 18px 18px;
    overflow: auto;
  }
  .outcome {
    flex: none;
    max-height: 45vh;
    padding: 0 18px;
    overflow: auto;
  }
  .outcome:has(> :global(*)) {
    padding-block: 8px 12px;
  }
  .failure {
    padding: 8px 18px 12px;
  }
  footer {
    justify-content: flex-end;
    padding: 12px 18px;
    border-top: 1px solid var(--border);
  }
</style>
