import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { referencePages } from "../scripts/reference.ts";
import { COMMANDS } from "../src/cli/commands.ts";
import { ROOT } from "./support/home.ts";

const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const guides = readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const anchorsOf = (page: string) =>
  [...read(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("the reference pages are what `npm run reference` writes", async () => {
  for (const [name, text] of Object.entries(await referencePages())) expect(read(`docs/${name}`)).toBe(text);
});

test("the README names every guide", () => {
  expect(guides.filter((guide) => !read("README.md").includes(`(${guide})`))).toEqual([]);
});

test.for(["README.md", ...guides])("every link and command in %s exists", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const isBroken = ([, path, anchor]: string[]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  };
  expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);

  const known = Object.values(COMMANDS).flatMap(Object.keys);
  const named = [...read(page).matchAll(/(?:^\$? *|`)multi-clawd ([a-z][a-z-]+)/gm)].map(([, name]) => name);
  expect(named.filter((name) => !known.includes(name))).toEqual([]);
});
