import { join } from "node:path";
import type { Service, System } from "./autostart.ts";

/** systemd expands % in every value, and $ in a command's arguments too. */
const unitWord = (text: string) => JSON.stringify(text.replaceAll("%", "%%"));

function unitOf({ argv: [program, ...args], env }: Service): string {
  // systemd refuses a program whose path holds a quote or a backslash, so env runs it.
  const command = [program, ...args].map((word) => unitWord(word.split("$").join("$$")));
  return `[Unit]
Description=multi-clawd usage polling and alerts

[Service]
ExecStart=/usr/bin/env ${command.join(" ")}
${Object.entries(env)
  .map(([name, value]) => `Environment=${unitWord(`${name}=${value}`)}\n`)
  .join("")}Restart=on-failure
RestartSec=30
UMask=0077
StandardOutput=null

[Install]
WantedBy=default.target
`;
}

/** A desktop entry is unescaped twice: as a value, then as a command line. */
const entryWord = (text: string) =>
  `"${text.replace(/["`$\\]/g, "\\$&")}"`.replaceAll("\\", "\\\\").replaceAll("%", "%%");

function entryOf({ argv, env }: Service): string {
  const words = [...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...argv];
  return `[Desktop Entry]
Type=Application
Name=multi-clawd widget
Exec=/usr/bin/env ${words.map(entryWord).join(" ")}
`;
}

/** The widget needs a display, and every desktop reads the autostart folder, while only some tell systemd of theirs. */
export const linux: System = (service, { home, env }) => {
  const configHome = env.XDG_CONFIG_HOME || join(home, ".config");
  if (service.kind === "widget") {
    const path = join(configHome, "autostart", `${service.name}.desktop`);
    return { files: [{ path, text: entryOf(service) }], start: [], stop: [] };
  }
  const unit = `${service.name}.service`;
  const systemctl = (...args: string[]) => ["systemctl", "--user", ...args] as const;
  return {
    files: [{ path: join(configHome, "systemd", "user", unit), text: unitOf(service) }],
    start: [systemctl("daemon-reload"), systemctl("enable", "--now", unit)],
    stop: [systemctl("disable", "--now", unit)],
    forget: [systemctl("daemon-reload")],
  };
};
