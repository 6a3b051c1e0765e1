/** The values are those of `KeyboardEvent.key`. */
export const KEYS = {
  pause: 'p',
  step: '.',
  send: 's',
  slower: '[',
  faster: ']',
  fit: 'f',
  zoomIn: '=',
  zoomOut: '-',
  find: '/',
  rewind: 'r',
  live: 'l',
  present: 'v',
  join: 'j',
  remove: 'Delete',
  deselect: 'Escape',
  undo: 'z',
  help: '?',
} as const;

export type KeyAction = keyof typeof KEYS;

const SAME_KEY: Record<string, string> = { '+': '=', Backspace: 'Delete', ' ': 'p' };

/** A key press that belongs to a field, a menu or a dialog asks for nothing. */
export function actionOf(event: KeyboardEvent): KeyAction | undefined {
  const target = event.target as Element;
  if (event.defaultPrevented || event.altKey || document.querySelector('[role=dialog], [role=menu]')) return undefined;
  if (target.closest('input:not([type=range], [type=checkbox]), textarea, select, [contenteditable]')) return undefined;
  if (event.key === ' ' && target.closest('button, a, input, summary, [tabindex="0"]')) return undefined;
  const key = SAME_KEY[event.key] ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  const action = (Object.keys(KEYS) as KeyAction[]).find((name) => KEYS[name] === key);
  return (action === 'undo') === (event.ctrlKey || event.metaKey) ? action : undefined;
}
