import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { expect, test } from "vitest";
import { ProjectList } from "../../../schemas/output/project.ts";
import { checkConfig } from "../../../src/config/check.ts";
import { membersOf, projectFor } from "../../../src/pool/members.ts";
import type { Home } from "../../support/home.ts";
import { scratchHome, scratchWorld } from "../../support/scratch.ts";

function pooled(home: Home) {
  home.configure({ accounts: ["a", "b", "c"].map((id) => home.login(id)), pool: { accounts: ["a", "b", "c"] } });
  const project = (...args: string[]) => home.cli(["project", ...args]);
  return { project, list: async () => JSON.parse(String((await project("list", "--json")).stdout)) };
}

test("a project is made, changed and removed, and its accounts serve nothing else unless shared (rule 16)", async () => {
  const home = scratchHome();
  const { project, list } = pooled(home);
  const [real, link] = [join(home.dir, "it's $(real)"), join(home.dir, "link")];
  mkdirSync(real);
  symlinkSync(real, link);

  expect((await project("create", "acme", "c@example")).stdout).toContain("outside every project runs on: a, b.");
  await project("assign", "acme", "2", "--dir", link, "--inherit", "skills");
  const report = await list();
  expect([...Value.Errors(ProjectList, report)]).toEqual([]);
  expect(report).toEqual({
    projects: [{ name: "acme", dirs: [home.work, real], accounts: ["c", "b"], shared: false, inherit: ["skills"] }],
    current: "acme",
    elsewhere: ["a"],
  });

  await project("unassign", "acme", "c", "--dir", real);
  await project("assign", "acme", "--shared");
  expect(await list()).toMatchObject({
    projects: [{ dirs: [home.work], accounts: ["b"] }],
    elsewhere: ["a", "b", "c"],
  });
  await project("remove", "acme");
  expect((await list()).projects).toEqual([]);
  expect(existsSync(join(home.paths.stateDir, "bin", "cc-acme"))).toBe(false);
});

test("a dry run or a wrong call writes nothing", async () => {
  const home = scratchHome();
  const { project } = pooled(home);
  await project("create", "acme", "c");
  const before = readFileSync(home.paths.configFile, "utf8");
  const dry = await project("create", "new", "--new-login", "--launcher-only", "--dry-run");
  expect(dry.stdout).toMatch(/Would write .*CLAUDE\.md\nWould write .*cc-new$/);
  const wrong: [string[], string][] = [
    [["create", "other", "a"], "already belongs to acme"],
    [["create", "../x", "--launcher-only"], "lower-case letters"],
    [["assign", "acme", "--dir", "missing"], "is not a directory"],
    [["unassign", "acme", "a"], "acme does not have a"],
  ];
  for (const [args, message] of wrong) {
    expect(await project(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect((await home.cli(["project", "create", "all", "a"], { cwd: home.dir })).stderr).toContain(
    "would hold everything",
  );
  expect([readFileSync(home.paths.configFile, "utf8"), existsSync(join(home.dir, ".claude-new"))]).toEqual([
    before,
    false,
  ]);
});

test("one command makes a client's login folder, CLAUDE.md and launcher, and the real claude reads both memories", async () => {
  const { api, home } = await scratchWorld();
  const { project, list } = pooled(home);
  const common = home.write("my notes/common.md", "A memory for every client.");
  await project("create", "globex", "--new-login", "--common", common);
  expect(await list()).toMatchObject({ projects: [{ accounts: ["globex"] }], elsewhere: ["a", "b", "c"] });

  home.login("globex");
  const { stdout } = await home.run(join(home.paths.stateDir, "bin", "cc-globex"), ["-p", "#hi"], { cwd: home.dir });
  expect(stdout).toBe("globex answers #hi");
  expect(JSON.stringify(api.requests[0].body)).toMatch(/# globex.*A memory for every client/);
});

function served(projects: unknown, dir: string) {
  const accounts = ["a", "b", "c"].map((id) => ({ id, configDir: `/${id}` }));
  const { config, problems } = checkConfig(
    { accounts, pool: { accounts: ["a", "b", "c"] }, projects },
    scratchHome().paths,
  );
  return { ids: membersOf(config, projectFor(config, dir)).map(({ id }) => id), problems };
}

test.each([
  ["/w/acme", "b"],
  ["/w/acme/..x", "b"],
  ["/w/acme/inner/deep", "c"],
  ["/w/acme-two", "a"],
])("the longest match on path boundaries serves %s with %s", (dir, id) => {
  const inner = { name: "inner", dirs: ["/w/acme/inner"], accounts: ["c"] };
  expect(served([{ name: "acme", dirs: ["/w/acme/"], accounts: ["b"] }, inner], dir).ids).toEqual([id]);
});

test.each([
  [[{ name: "Acme Ltd", dirs: ["/acme"], accounts: ["c"] }]],
  [[{ name: "acme", dirs: "/acme", accounts: "c", shared: "no" }]],
  [[{ name: "acme", dir: "/acme", accounts: ["c"], inherit: ["skils"] }]],
  [{ name: "acme", dirs: ["/acme"], accounts: ["c"] }],
])("a project with a slip in it is reported, and still keeps its work and its accounts apart (rule 16)", (projects) => {
  expect(served(projects, "/acme")).toMatchObject({
    ids: ["c"],
    problems: expect.arrayContaining([expect.anything()]),
  });
  expect(served(projects, "/other").ids).toEqual(["a", "b"]);
});
