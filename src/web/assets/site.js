// The script of every page for players. The bundle holds each page's module, and runs only the one that the page names.

import { startPage } from "./lib/start.js";
import "./navigation.js";

startPage({
  account: () => import("./account/account-page.js"),
  contest: () => import("./contests/contest-page.js"),
  game: () => import("./game-page.js"),
  home: () => import("./home-page.js"),
  pack: () => import("./pack-page.js"),
  packs: () => import("./packs/packs-page.js"),
  play: () => import("./play-page.js"),
  signIn: () => import("./account/sign-in-page.js"),
});
