import { hasRole, type HostStatus, LAUNCH_FRAGMENT, type Preferences, type SessionRequest } from '#broker/contract';
import { api, loadColumns, urlOf } from './client.ts';
import { credentials } from './credentials.svelte.ts';
import { HttpError } from './http.ts';
import { preferences } from '../i18n/index.ts';

const VHOST_KEY = 'warren.vhost';

/** Knows who is logged in, to which host, and which vhost they are looking at. */
class Session {
  #status = $state.raw<HostStatus>();
  #vhost = $state(sessionStorage.getItem(VHOST_KEY));
  #borrowed = $state<string>();
  vhosts = $state.raw<string[]>([]);
  isReachable = $state(true);

  get isReady(): boolean {
    return credentials.token !== null && this.#status !== undefined;
  }

  /** Pages are mounted only once there is a status. */
  get status(): HostStatus {
    if (!this.#status) throw new Error('the status was read before the login');
    return this.#status;
  }

  get isAdministrator(): boolean {
    return hasRole(this.status.user, 'administrator');
  }

  get vhost(): string {
    return this.#borrowed ?? this.chosenVhost;
  }

  set vhost(name: string) {
    this.#vhost = name;
    sessionStorage.setItem(VHOST_KEY, name);
  }

  get chosenVhost(): string {
    return this.#vhost ?? this.usualVhost;
  }

  /** The user is in this vhost until they choose another. */
  get usualVhost(): string {
    const usual = this.status.endpoint.vhost;
    return this.vhosts.includes(usual) ? usual : (this.vhosts[0] ?? usual);
  }

  /** Lets the vhost of a lesson, or of an object on show, stand in for the chosen one. Gives the way to stop. */
  borrow(vhost: string): () => void {
    this.#borrowed = vhost;
    return () => (this.#borrowed = undefined);
  }

  /** Trades the launcher's one-time token for a login, and takes it out of the address. */
  async acceptLaunch(): Promise<void> {
    if (!location.hash.startsWith(LAUNCH_FRAGMENT)) return;
    const launchToken = location.hash.slice(LAUNCH_FRAGMENT.length);
    location.replace('#/');
    await this.logIn({ launchToken });
  }

  async logIn(request: SessionRequest): Promise<void> {
    credentials.token = (await api('POST /warren/session', { body: request })).token;
  }

  /** The tab forgets the login even if the host cannot be told. It then throws, since the token is still good. */
  async logOut(): Promise<void> {
    // The request takes the token before the tab lets go of it.
    const ended = api('DELETE /warren/session');
    this.#forgetLogin();
    await ended.catch((error: unknown) => {
      if (!(error instanceof HttpError && error.status === 401)) throw error;
    });
  }

  #forgetLogin(): void {
    credentials.token = null;
    // What the tab remembers, such as the edits to undo, is not for whoever logs in next.
    sessionStorage.clear();
  }

  /** Reads the status again. A 401 from another route may only mean a missing permission, so the login ends here alone. */
  async refresh(): Promise<void> {
    try {
      const [status, vhosts, saved] = await Promise.all([
        api('GET /warren/status'),
        loadColumns(urlOf('GET /vhosts'), ['name']),
        this.#status ? undefined : api('GET /warren/preferences'),
      ]);
      Object.assign(preferences, saved);
      const names = vhosts.map(({ name }) => name);
      // An unchanged answer must not make every page that reads it load again.
      if (JSON.stringify(names) !== JSON.stringify(this.vhosts)) this.vhosts = names;
      if (JSON.stringify(status) !== JSON.stringify(this.#status)) this.#status = status;
      this.isReachable = true;
    } catch (error) {
      if (error instanceof HttpError && error.status === 401) this.#forgetLogin();
      else this.isReachable = false;
    }
  }

  async savePreferences(change: Partial<Preferences>): Promise<void> {
    Object.assign(preferences, change);
    if (this.isReady) await api('PATCH /warren/preferences', { body: change });
  }
}

export const session = new Session();
