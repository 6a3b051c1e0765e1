import type { Page } from '@playwright/test';
import { expect } from '../support/studio.ts';

/** The editor, worked as a learner works it. */
export function editorIn(page: Page) {
  const code = page.getByRole('textbox', { name: /^The code of/ });
  const output = page.getByRole('log', { name: 'Output' });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  async function paste(source: string) {
    await code.press('ControlOrMeta+a');
    await code.evaluate((element, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, source);
  }
  return {
    code,
    output,
    button,
    paste,
    open: () => page.getByRole('tab', { name: 'Editor' }).click(),
    choose: (file: string) => page.getByRole('group', { name: 'Files' }).getByRole('button', { name: file }).click(),
    async run(source: string) {
      await paste(source);
      await code.press('ControlOrMeta+Enter');
    },
    async blames(line: number, text: string | RegExp) {
      await expect(output).toContainText(text);
      await expect(output.getByRole('button')).toHaveText(`Line ${line}`);
    },
  };
}
