import { t } from '../i18n/index.ts';

/** Offers data to the user as a download. */
export function saveFile(name: string, data: BlobPart, type = 'application/json'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([data], { type }));
  link.download = name.replace(/[^\p{L}\p{N}._-]+/gu, '_');
  link.click();
  // The download has to start before its address goes.
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/** Asks the user for a file; `undefined` when they cancel. */
export function pickFile(accept: string): Promise<File | undefined> {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = (): void => resolve(input.files?.[0]);
    input.click();
  });
}

/** Decodes a file by its byte order mark, since Windows tools often save UTF-16. */
export async function readText(file: Blob): Promise<string> {
  const content = await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error(t('ui.unreadableFile'), { cause });
  });
  const bytes = new Uint8Array(content);
  const marks: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };
  return new TextDecoder(marks[bytes.subarray(0, 2).join()] ?? 'utf-8').decode(bytes);
}
