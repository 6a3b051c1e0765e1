/** A text area turns every line end into an LF. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/**
 * Applies to a text the edit that a text area made to its view of it. The line ends before and after the edit stay as
 * they were, and a new one is a CRLF if the text has no other kind.
 */
export function applyEdit(text: string, edited: string): string {
  if (!text.includes('\r')) return edited;
  const units = text.match(/\r\n|[^]/g) ?? [];
  const shown = withLineFeeds(text);
  const most = Math.min(shown.length, edited.length);
  let [head, tail] = [0, 0];
  while (head < most && shown[head] === edited[head]) head++;
  while (tail < most - head && shown.at(-1 - tail) === edited.at(-1 - tail)) tail++;
  const lineEnd = /[\r\n]/.test(text.replaceAll('\r\n', '')) ? '\n' : '\r\n';
  const before = units.slice(0, head).join('');
  const rest =
    edited.slice(head, edited.length - tail).replaceAll('\n', lineEnd) + units.slice(units.length - tail).join('');
  // A lone CR and an LF that now meet would count as one line end.
  return before.endsWith('\r') && rest.startsWith('\n') ? `${before}\r${rest}` : before + rest;
}
