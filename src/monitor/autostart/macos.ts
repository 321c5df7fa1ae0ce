import { join } from "node:path";
import { escapeMarkup } from "../notify.ts";
import type { Service, System } from "./autostart.ts";

const string = (text: string) => `<string>${escapeMarkup(text)}</string>`;

function plistOf({ name, kind, argv, env }: Service): string {
  const variables = Object.entries(env).map(([key, value]) => `<key>${key}</key>${string(value)}`);
  // launchd ends a job's children with it, and the widget's window is one.
  const lifetime =
    kind === "daemon"
      ? "<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>"
      : "<key>AbandonProcessGroup</key><true/>";
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(string).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  ${lifetime}
  <key>ThrottleInterval</key><integer>30</integer>
</dict>
</plist>
`;
}

/** An agent of the login session, where the Keychain is unlocked. */
export const macos: System = (service, { home, uid }) => {
  const path = join(home, "Library", "LaunchAgents", `${service.name}.plist`);
  const target = `gui/${uid}/${service.name}`;
  return {
    files: [{ path, text: plistOf(service) }],
    start: [
      ["launchctl", "enable", target],
      ["launchctl", "bootstrap", `gui/${uid}`, path],
    ],
    stop: [["launchctl", "bootout", target]],
  };
};
