import { app, dialog } from 'electron';
import type { Ports } from '#broker/contract';
import { SHOWN_LINE } from '../host/launch-options.ts';
import type { Refusal } from './host-thread.ts';
import type { Text } from './text.ts';

interface Choice {
  label: string;
  act: () => void;
}

/** Asks what to do about a failure. The last button, and Escape, quit. */
async function offer(text: Text, message: string, detail: string, choices: Choice[]): Promise<void> {
  console.log(SHOWN_LINE);
  const buttons = [...choices.map(({ label }) => label), text.quit];
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    title: app.name,
    message,
    detail,
    buttons,
    defaultId: 0,
    cancelId: choices.length,
    noLink: true,
  });
  const choice = choices[response];
  if (choice) choice.act();
  else app.quit();
}

export function offerAnotherStart(
  text: Text,
  refusal: Refusal,
  start: (ports?: Partial<Ports>) => void,
): Promise<void> {
  const { busy, message } = refusal;
  const tryAgain = { label: text.tryAgain, act: () => start() };
  if (!busy) return offer(text, text.cannotStart, message, [tryAgain]);
  const move = { label: text.usePorts(Object.values(busy.suggested)), act: () => start(busy.suggested) };
  return offer(text, text.portsBusy(busy.ports), text.portsBusyDetail, [move, tryAgain]);
}

export function offerRestart(text: Text, reason: string, act: () => void): Promise<void> {
  return offer(text, text.brokerDied, `${text.brokerDiedDetail}\n\n${reason}`, [{ label: text.restart, act }]);
}

export function offerReload(text: Text, reason: string, reload: () => void, browse: () => void): Promise<void> {
  return offer(text, text.windowDied, `${text.windowDiedDetail}\n\n${reason}`, [
    { label: text.reload, act: reload },
    { label: text.openInBrowser, act: browse },
  ]);
}
