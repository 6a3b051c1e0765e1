import { powerSaveBlocker, type BrowserWindow } from 'electron';

const LESSON_ROUTE = /#\/learn\/[^/?]/;

/** App Nap slows a lesson's actors. Its cure also keeps a laptop awake, so it is held only while a lesson shows. */
export function stayAwakeDuringLessons(window: BrowserWindow): void {
  let blocker: number | undefined;
  const hold = (wanted: boolean): void => {
    if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };
  const update = (): void => hold(!window.isMinimized() && LESSON_ROUTE.test(window.webContents.getURL()));

  window.webContents.on('did-navigate', update).on('did-navigate-in-page', update);
  window.on('minimize', update).on('restore', update);
  window.on('closed', () => hold(false));
}
