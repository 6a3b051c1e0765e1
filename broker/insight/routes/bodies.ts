import type { Parts } from '../parts.ts';
import type { Routes } from './lookup.ts';

/** Decoding takes the bytes from the caller, so it serves a queue's messages and an attached RabbitMQ's alike. */
export function addBodyRoutes(routes: Routes, { scopes, broker }: Parts): void {
  routes
    .on('POST /warren/decode', async (_, { body: { body, headers, ...labels } }) => {
      const hints = { ...labels, headers: new Map(Object.entries(headers)) };
      return (await scopes.bodies.load()).decode(Buffer.from(body.data, body.encoding), body.truncated, hints);
    })
    .on('GET /warren/protos', async () => (await scopes.bodies.load()).protoFiles)
    .on('PUT /warren/protos/:name', async (c, { body: { source } }) => {
      const file = (await scopes.bodies.load()).putProto(c.req.param('name'), source);
      await broker.store.definitions.attempt();
      return file;
    })
    .on('DELETE /warren/protos/:name', async (c) => {
      (await scopes.bodies.load()).deleteProto(c.req.param('name'));
      await broker.store.definitions.attempt();
    });
}
