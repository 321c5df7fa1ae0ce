import { build, type Plugin } from "esbuild";

/** The dashboard's page with its libraries, as the four files that the server knows. */
export const buildPage = (plugins: Plugin[]) =>
  build({
    entryPoints: ["page.tsx", "page.css", "index.html", "icon.svg"].map((file) => `src/dashboard/page/${file}`),
    outdir: "dist/page",
    loader: { ".html": "copy", ".svg": "copy" },
    format: "esm",
    bundle: true,
    minify: true,
    logLevel: "error",
    plugins,
  });
