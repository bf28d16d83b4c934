// A real OpenID provider on loopback, whose one page asks for a login and loads nothing.

import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { after } from "node:test";

import Provider from "oidc-provider";

const CLIENT = { client_id: "turnkeep", client_secret: "a secret of the tests" };
const LOGIN_PAGE = `<!doctype html><title>Log in</title><link rel="icon" href="data:,">
  <form method="post"><label>Login <input name="login"></label><button>Log in</button></form>`;
const LIFETIMES = Object.fromEntries(["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((name) => [name, 600]));

function createProvider(issuer, siteUrl) {
  return new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${siteUrl}/sign-in/callback`] }],
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["a key of the tests"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: LIFETIMES,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  });
}

/** Takes any login, with consent. */
async function interact(provider, request, response) {
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(LOGIN_PAGE);
  const accountId = new URLSearchParams(await text(request)).get("login");
  const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope("openid");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

/**
 * Call it once in a test file, before `useSite`, which takes its `flags`.
 * @param {() => string} siteUrl Asked at the first sign-in, since the site gets its port after the provider.
 */
export async function useProvider(siteUrl) {
  let provider;
  const server = createServer((request, response) => {
    provider ??= createProvider(url, siteUrl());
    if (request.url.startsWith("/interaction/")) interact(provider, request, response);
    else provider.callback()(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  after(() => server.close().closeAllConnections());
  return { url, flags: ["--oidc-issuer", url, "--oidc-client-id", CLIENT.client_id, "--oidc-client-secret", CLIENT.client_secret] };
}

/** Follows the page's "Sign in" to the provider, and logs in there. */
export async function logIn(page, login) {
  await page.getByRole("link", { name: "Sign in", exact: true }).first().click();
  await page.getByLabel("Login").fill(login);
  await page.getByRole("button", { name: "Log in" }).click();
}
