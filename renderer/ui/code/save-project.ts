import { download, saveFile } from '../../api/index.ts';
import { preferences } from '../../i18n/index.ts';

/** Saves the vhost's code as a zip file or, with `actor`, the programs that play that actor in the lesson's step. */
export async function saveProject(vhost: string, actor?: string): Promise<void> {
  const { client, activeLanguage: language } = preferences;
  const zip = await download('GET /warren/code/:vhost/zip', { vhost, query: { client, language, actor } });
  saveFile(`warren-${client}.zip`, zip, 'application/zip');
}
