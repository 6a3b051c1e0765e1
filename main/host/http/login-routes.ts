import { Hono } from 'hono';
import { router, ROUTES } from '#broker/contract';
import type { Host } from '../host.ts';
import { admit, isLocal, limitBody, type WebEnv } from './caller.ts';
import { whileLoggedIn } from './while-logged-in.ts';

const MAX_LOGIN_BYTES = 4096;
/** This leaves room for a 16 MiB message in base64, and for the definitions of several hundred thousand bindings. */
const MAX_BODY_BYTES = 64 * 2 ** 20;

/** Logs users in and out, and requires a login of every route under `/api` that is mounted after it. */
export function loginRoutes({ logins, parts }: Host): Hono<WebEnv> {
  const app = new Hono<WebEnv>();
  const routes = router(app, ROUTES);

  app.post('/warren/session', limitBody(MAX_LOGIN_BYTES));
  routes.on('POST /warren/session', (c, { body }) => {
    const fromLoopback = isLocal(c.env.incoming);
    const user = admit(
      'launchToken' in body
        ? logins.byLaunchToken(body.launchToken, fromLoopback)
        : parts.engine.broker.users.authenticate(body.username, body.password, fromLoopback),
    );
    parts.log.info({ user: user.name }, 'Logged in to the studio');
    return { token: logins.newSession(user), user: { name: user.name, tags: user.tags } };
  });

  app.use((c, next) => {
    const header = c.env.incoming?.headers.authorization;
    const user = c.env.user ?? logins.byHeader(header, isLocal(c.env.incoming));
    if (header?.startsWith('Basic')) parts.engine.insight.churn.logins.http[user ? 'succeeded' : 'failed']++;
    // Some clients send their login only once challenged. The studio has a form of its own.
    if (!user && !header?.startsWith('Bearer')) c.header('WWW-Authenticate', 'Basic realm="Warren"');
    c.set('user', admit(user));
    return next();
  });
  app.get('/warren/*', whileLoggedIn(logins));
  app.on(['POST', 'PUT', 'PATCH', 'DELETE'], '*', limitBody(MAX_BODY_BYTES));

  routes.on('DELETE /warren/session', async (c) => {
    await logins.logOut(c.env.incoming?.headers.authorization, c.var.user);
    parts.log.info({ user: c.var.user.name }, 'Logged out of the studio');
  });
  return app;
}
