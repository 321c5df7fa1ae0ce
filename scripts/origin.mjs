// Notes where npm installed this copy from, for `multi-clawd update`. npm says so only to install scripts.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

const resolved = process.env.npm_package_resolved ?? "";
const note = (origin) => writeFileSync(new URL("../origin.json", import.meta.url), JSON.stringify(origin));

if (/^git(\+\w+)?:/.test(resolved)) {
  const [location, installed] = resolved.replace(/(https?:\/\/)[^/@]+@/, "$1").split("#");
  note({ kind: "git", location, installed });
} else if (/\.t(ar\.)?gz$/.test(resolved) && !/^https?:/.test(resolved)) {
  const location = resolved.replace(/^file:/, "");
  note({ kind: "tarball", location, installed: createHash("sha256").update(readFileSync(location)).digest("hex") });
}
