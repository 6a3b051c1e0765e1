import { Hono } from 'hono';
import { parseBody, sessionRequestSchema, type Session } from '#broker/contract';
import type { Host } from '../host.ts';
import { admit, isLocal, limitBody, type WebEnv } from './caller.ts';
import { whileLoggedIn } from './while-logged-in.ts';

const MAX_LOGIN_BYTES = 4096;
/** Room for a 16 MiB message in base64, and for the definitions of several hundred thousand bindings. */
const MAX_BODY_BYTES = 64 * 2 ** 20;

/** The way in, and the door before every route under `/api` that is mounted after it. */
export function loginRoutes({ logins, parts }: Host): Hono<WebEnv> {
  const app = new Hono<WebEnv>();
  app
    .post('/warren/session', limitBody(MAX_LOGIN_BYTES), async (c) => {
      const request = await parseBody(c.req, sessionRequestSchema);
      const fromLoopback = isLocal(c.env.incoming);
      const user = admit(
        'launchToken' in request
          ? logins.byLaunchToken(request.launchToken, fromLoopback)
          : parts.engine.broker.users.authenticate(request.username, request.password, fromLoopback),
      );
      parts.log.info({ user: user.name }, 'Logged in to the studio');
      return c.json({ token: logins.newSession(user), user: { name: user.name, tags: user.tags } } satisfies Session);
    })
    .use((c, next) => {
      const header = c.env.incoming?.headers.authorization;
      const user = c.env.user ?? logins.byHeader(header, isLocal(c.env.incoming));
      if (header?.startsWith('Basic')) parts.engine.insight.churn.logins.http[user ? 'succeeded' : 'failed']++;
      // Some clients send their login only once challenged. The studio has a form of its own.
      if (!user && !header?.startsWith('Bearer')) c.header('WWW-Authenticate', 'Basic realm="Warren"');
      c.set('user', admit(user));
      return next();
    })
    .get('/warren/*', whileLoggedIn(logins))
    .delete('/warren/session', async (c) => {
      await logins.logOut(c.env.incoming?.headers.authorization, c.var.user);
      parts.log.info({ user: c.var.user.name }, 'Logged out of the studio');
      return c.body(null, 204);
    })
    .on(['POST', 'PUT', 'PATCH', 'DELETE'], '*', limitBody(MAX_BODY_BYTES));
  return app;
}
