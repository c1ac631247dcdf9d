// The directories of src/ that each one may import. docs/architecture.md says what each one does.
const shared = ["core", "io", "text", "ml"];
const allowedImports = {
  core: [],
  io: ["core"],
  text: ["core"],
  ml: ["core", "io"],
  owl: ["core", "io"],
  terminology: [...shared, "owl"],
  tagger: [...shared, "terminology"],
  definer: [...shared, "owl", "terminology"],
  curation: [...shared, "owl", "terminology", "definer"],
  annotation: ["core", "io", "text", "tagger"],
  experiments: [...shared, "owl", "terminology", "tagger", "definer"],
};
const features = Object.keys(allowedImports).filter((directory) => !shared.includes(directory));
const directories = [...Object.keys(allowedImports), "server", "mcp", "cli"];

const layerRules = Object.entries(allowedImports).map(([directory, allowed]) => ({
  name: `${directory}-imports-only-lower-layers`,
  severity: "error",
  from: { path: `^src/${directory}/` },
  to: { path: "^src/", pathNot: `^src/(${[directory, ...allowed].join("|")})/` },
}));

export default {
  forbidden: [
    ...layerRules,
    {
      name: "every-directory-has-a-layer",
      severity: "error",
      from: {},
      to: { path: "^src/[^/]+/", pathNot: `^src/(${directories.join("|")})/` },
    },
    {
      name: "interfaces-import-only-a-feature-index",
      severity: "error",
      from: { path: "^src/(cli/|server/|mcp/|index.ts)" },
      to: { path: `^src/(${features.join("|")})/`, pathNot: "^src/[^/]+/index.ts$" },
    },
    {
      name: "servers-do-not-import-cli",
      severity: "error",
      from: { path: "^src/(server|mcp)/" },
      to: { path: "^src/cli/" },
    },
    {
      name: "only-mcp-imports-the-sdk",
      severity: "error",
      from: { pathNot: "^src/mcp/" },
      to: { path: "@modelcontextprotocol/" },
    },
    {
      name: "no-mcp-client-or-http-transport",
      severity: "error",
      from: {},
      to: { path: "@modelcontextprotocol/(?!server(/|$))" },
    },
    {
      name: "components-do-not-import-each-other",
      severity: "error",
      from: { path: "^src/tagger/components/([^/]+)/" },
      to: { path: "^src/tagger/components/", pathNot: "^src/tagger/components/$1/" },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "only-io-touches-the-disk",
      severity: "error",
      from: { pathNot: "^src/io/" },
      to: { path: "^(node:)?fs(/|$)" },
    },
    {
      name: "zlib-is-loaded-lazily",
      severity: "error",
      from: { pathNot: "^src/io/zlib.ts$" },
      to: { path: "^(node:)?zlib$" },
    },
    {
      name: "no-network",
      severity: "error",
      from: {},
      to: { path: "^(node:)?(https|http2|net|tls|dgram|dns)(/|$)" },
    },
    {
      name: "only-the-server-listens",
      severity: "error",
      from: { pathNot: "^src/server/" },
      to: { path: "^(node:)?http$|^node_modules/@?hono/" },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
