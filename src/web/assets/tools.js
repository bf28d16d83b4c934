// The script of the pages for admins, designers and authors, which are kept apart so that players do not load them.

import { startPage } from "./lib/start.js";
import "./navigation.js";

startPage({
  admin: () => import("./admin/admin-page.js"),
  design: () => import("./design/design-page.js"),
  dev: () => import("./dev/dev-page.js"),
});
