const STORAGE_KEY = 'warren.token';

let token = $state(sessionStorage.getItem(STORAGE_KEY));

/** The Bearer token lasts as long as the tab, and is never a cookie, since local ports share those. */
export const credentials = {
  get token(): string | null {
    return token;
  },
  set token(value: string | null) {
    token = value;
    if (value === null) sessionStorage.removeItem(STORAGE_KEY);
    else sessionStorage.setItem(STORAGE_KEY, value);
  },
};
