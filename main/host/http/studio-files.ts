import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';

/** Inline styles are allowed because the canvas and the code colouring set them. Scripts never are. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

/** The editor's frame has an origin of its own even if it is opened directly. Its file says what it may load. */
const SANDBOX_POLICY = "sandbox allow-scripts; frame-ancestors 'self'";

/** The built studio holds no secret, so it needs no login. */
export function studioFiles(root: string): Hono {
  const app = new Hono();
  app.get(
    '*',
    async (c, next) => {
      await next();
      // An asset's name changes with its content; the page that names them must always be fresh.
      const isImmutable = c.res.ok && c.req.path.startsWith('/assets/');
      c.header('Cache-Control', isImmutable ? 'max-age=31536000, immutable' : 'no-cache');
      if (c.req.path === '/sandbox.html') c.header('Content-Security-Policy', SANDBOX_POLICY);
    },
    serveStatic({ root }),
  );
  return app;
}
