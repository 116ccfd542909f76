// What the operator says on the command line.
import { parseArgs } from "node:util";

export const { values: settings } = parseArgs({
  options: {
    server: { type: "string" },
    port: { type: "string", default: "0" },
    policy: { type: "string" },
    "decisions-protected": { type: "boolean" },
  },
});
