// A real OpenID provider on loopback. It prints its address, and takes any password.
// POST /control sets the client's callback, the accounts, and how far behind its clock is.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import Provider from "oidc-provider";

const now = Date.now;
const server = createServer().listen(0, "127.0.0.1");
await new Promise((listening) => server.once("listening", listening));
const issuer = `http://127.0.0.1:${server.address().port}`;
const state = { callback: "", accounts: {}, secondsBehind: 0 };
let provider;

const providerFor = (callback) =>
  new Provider(issuer, {
    clients: [{ client_id: "planlearn", client_secret: "secret", redirect_uris: [callback] }],
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    pkce: { required: () => true },
    conformIdTokenClaims: false,
    findAccount: (_, sub) => {
      const account = state.accounts[sub];
      const claims = (use) => ({ sub, ...(use === "id_token" ? account.inToken : account) });
      return account && { accountId: sub, claims };
    },
  }).callback();

server.on("request", async (request, response) => {
  Date.now = () => now() - (request.url === "/token" ? state.secondsBehind * 1000 : 0);
  if (request.url !== "/control") return provider(request, response);
  const changes = await json(request);
  Object.assign(state, changes);
  if (changes.callback) provider = providerFor(changes.callback);
  response.end();
});
console.log(issuer);
