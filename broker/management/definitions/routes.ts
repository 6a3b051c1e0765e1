import { ApiError, describeLeftOut, describeTrimmed, type ImportReport } from '../../contract/index.ts';
import { vhostOf } from '../access.ts';
import { jsonResponse } from '../replies/json.ts';
import type { Call, Routes, Services } from '../services.ts';
import { exportBroker, exportVhost } from './export.ts';
import { importDefinitions } from './import.ts';

const LOGGED_OMISSIONS = 20;

/** The body, or its `file` field when it is a form, as RabbitMQ's console and `curl -F` send it. */
async function uploadOf(c: Call): Promise<Uint8Array | string> {
  if (!c.req.header('content-type')?.startsWith('multipart/form-data'))
    return new Uint8Array(await c.req.arrayBuffer());
  const { file } = await c.req.parseBody().catch((cause: unknown) => {
    throw new ApiError(400, 'the form cannot be read', { cause });
  });
  if (file === undefined) throw new ApiError(400, "the form has no field named 'file'");
  return typeof file === 'string' ? file : new Uint8Array(await file.arrayBuffer());
}

export function addDefinitionRoutes(routes: Routes, { broker }: Services): void {
  const isScoped = (c: Call): boolean => c.req.param('vhost') !== undefined;

  async function load(c: Call, preview: boolean): Promise<ImportReport> {
    const content = await uploadOf(c);
    return importDefinitions(broker, content, {
      into: isScoped(c) ? vhostOf(c, broker).name : undefined,
      preview,
      caller: c.var.user,
    });
  }

  routes.on(['GET /definitions', 'GET /definitions/:vhost', 'GET /all-configuration'], async (c) => {
    const download = c.req.query('download')?.replace(/[^\w.-]/g, '_');
    const pieces = await (isScoped(c) ? exportVhost(vhostOf(c, broker)) : exportBroker(broker));
    return jsonResponse(pieces, download ? { 'content-disposition': `attachment; filename=${download}` } : undefined);
  });

  // RabbitMQ's answer has no body, so what was left out goes to the log.
  routes.on(['POST /definitions', 'POST /definitions/:vhost', 'POST /all-configuration'], async (c) => {
    const { leftOut, trimmed } = await load(c, false);
    for (const item of trimmed) broker.log.warn({}, describeTrimmed(item));
    for (const item of leftOut.slice(0, LOGGED_OMISSIONS))
      broker.log.warn({}, `The import left out ${describeLeftOut(item)}`);
    if (leftOut.length > LOGGED_OMISSIONS)
      broker.log.warn({}, `The import left out ${leftOut.length - LOGGED_OMISSIONS} more`);
  });

  routes.on(['POST /warren/definitions', 'POST /warren/definitions/:vhost'], (c, { query }) => load(c, query.preview));
}
