/*
 * The access token is in localStorage, which survives a reload, is shared by tabs, and is scoped to the origin with its
 * port. A cookie would be sent to every port of the host.
 */
const storageKey = "axiomine-token";

export function createAuthorizationHeaders(token = localStorage.getItem(storageKey)): Record<string, string> {
  return token === null ? {} : { authorization: `Bearer ${token}` };
}

/** Stores `token` only if the server accepts it, so that an outdated link does not sign out the other tabs. */
export async function signIn(token: string): Promise<boolean> {
  // `fetch` also rejects a token that is not a valid header value.
  const response = await fetch("/api/status", { headers: createAuthorizationHeaders(token) }).catch(() => undefined);
  if (response?.ok) localStorage.setItem(storageKey, token);
  return response?.ok === true;
}

/** Signs in with the `token` parameter of the page's URL, and removes it from the address bar. */
export async function signInFromUrl(): Promise<void> {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token === null) return;
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
  await signIn(token);
}
