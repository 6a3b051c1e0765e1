import type { MapQueue, MapService, Timing } from '#broker/contract';
import { formatDuration, formatNumber, t } from '../i18n/index.ts';

/** How much a service's card says: each queue with its times, each queue's name, or only how many there are. */
export type Detail = 'times' | 'names' | 'summary';

export const TITLE_PX = 14;
export const ROW_PX = 12;
export const ROW_HEIGHT = 17;
export const HEAD_HEIGHT = 28;
export const PADDING = 9;
export const TIME_WIDTH = 98;
export const MARK_WIDTH = 15;
const MOST_ROWS = 8;
const LEAST_TEXT_WIDTH = 84;
const MOST_TEXT_WIDTH = 190;

let pen: CanvasRenderingContext2D | null | undefined;

export function widthOf(text: string, px: number, weight = 400): number {
  pen ??= document.createElement('canvas').getContext('2d');
  if (!pen) return text.length * px;
  pen.font = `${weight} ${px}px ${getComputedStyle(document.body).fontFamily}`;
  return Math.ceil(pen.measureText(text).width);
}

/** XML, and so an exported picture, cannot hold these. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');

/** Names tend to differ at their ends, so a long one loses its middle. */
export function shorten(text: string, width: number, px: number, weight?: number): string {
  const letters = Array.from(printable(text));
  let short = letters.join('');
  for (let half = Math.min(letters.length >> 1, 24); half > 1 && widthOf(short, px, weight) > width; half--)
    short = `${letters.slice(0, half).join('')}…${letters.slice(1 - half).join('')}`;
  return short;
}

export function serviceName({ kind, name }: MapService): string {
  return kind === 'service' ? name : t(`map.${kind}`);
}

export function timingText(timing: Timing | null): string {
  if (!timing) return '–';
  const [median, p99] = [formatDuration(timing.medianMs), formatDuration(timing.p99Ms)];
  const [number, unit] = median.split(' ');
  return `${p99.endsWith(` ${unit}`) ? number : median} / ${p99}`;
}

export function deadLettersIn(queues: readonly MapQueue[]): number {
  const dead = queues.flatMap(({ folded }) => folded).filter(({ role }) => role === 'dead');
  return [...new Map(dead.map(({ name, ready }) => [name, ready])).values()].reduce((sum, ready) => sum + ready, 0);
}

export function summaryOf({ kind, queues, otherQueues }: MapService): string {
  if (queues.length === 0 && otherQueues) return t('map.queues', { count: otherQueues });
  if (queues.length === 0) return t(kind === 'service' ? 'map.sender' : 'map.lost');
  const folded = new Set(queues.flatMap((queue) => queue.folded.map(({ name }) => name))).size;
  return t('map.queues', { count: queues.length }) + (folded > 0 ? ` +${formatNumber(folded)}` : '');
}

/** Where room is short, a queue that is named after its service need not repeat that. */
function withoutOwner(queue: string, { name }: MapService): string {
  const rest = queue.slice(name.length);
  return queue.startsWith(name) && /^[-_.:]./.test(rest) ? `…${rest.slice(1)}` : queue;
}

export interface Card {
  title: string;
  rows: { queue: string; text: string }[];
  /** So many queues have no row. */
  more: number;
  hasTimes: boolean;
  width: number;
  height: number;
}

/** A card's size leaves room for figures, so that it stays as it is while they change. */
export function cardOf(service: MapService, detail: Detail): Card {
  const { queues } = service;
  const shown = detail === 'summary' ? [] : queues.slice(0, queues.length > MOST_ROWS ? MOST_ROWS - 1 : MOST_ROWS);
  const more = shown.length > 0 ? queues.length - shown.length : 0;
  const hasTimes = detail === 'times' && shown.length > 0 && service.kind === 'service';
  const title = shorten(serviceName(service), MOST_TEXT_WIDTH, TITLE_PX, 600);
  const rows = shown.map(({ name }) => ({
    queue: name,
    text: shorten(detail === 'times' ? name : withoutOwner(name, service), MOST_TEXT_WIDTH, ROW_PX),
  }));
  const marks = shown.some(({ folded }) => folded.length > 0) ? 2 * MARK_WIDTH + 4 : 0;
  const rowWidth = Math.max(0, ...rows.map(({ text }) => widthOf(text, ROW_PX))) + marks;
  const titleWidth = widthOf(title, TITLE_PX, 600) + 26;
  const summaryWidth = rows.length > 0 ? 0 : widthOf(summaryOf(service), ROW_PX) + 26;
  const textWidth = Math.max(LEAST_TEXT_WIDTH, titleWidth, rowWidth, summaryWidth);
  const lines = Math.max(1, rows.length + Number(more > 0));
  return {
    title,
    rows,
    more,
    hasTimes,
    width: textWidth + 2 * PADDING + (hasTimes ? 2 * TIME_WIDTH : 0),
    height: HEAD_HEIGHT + lines * ROW_HEIGHT + 3,
  };
}
