import type { Plugin } from "esbuild";

/**
 * An `import` of one of these makes Node evaluate every export, which loads streams, workers and more that most commands
 * never use. Taking only the exports that the bundle names, from `getBuiltinModule`, starts faster.
 */
const WIDE = /^node:(buffer|fs|module|process|util)$/;

export const narrowBuiltins: Plugin = {
  name: "narrow-builtins",
  setup(build) {
    build.onResolve({ filter: WIDE }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "builtin" } : undefined,
    );
    build.onLoad({ filter: WIDE, namespace: "builtin" }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path) ?? {}).filter((name) => name !== "default");
      const lines = names.map((name) => `export const ${name} = /* @__PURE__ */ take("${name}");`);
      const head = `const builtin = process.getBuiltinModule("${path}"), take = (name) => builtin[name];`;
      return { contents: [head, "export default builtin;", ...lines].join("\n") };
    });
  },
};
