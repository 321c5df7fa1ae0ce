import { type Static, Type } from "@sinclair/typebox";
import { Text } from "./account.ts";
import { Fraction } from "./pool.ts";

const MONITOR_DEFAULTS = {
  poll: true,
  pollIntervalMs: 300_000,
  alertThreshold: 0.95,
  heartbeat: true,
  desktop: true,
  warmUp: false,
};

const Switch = (key: "poll" | "heartbeat" | "desktop" | "warmUp", description: string) =>
  Type.Optional(Type.Boolean({ default: MONITOR_DEFAULTS[key], description }));

export const MonitorConfig = Type.Object(
  {
    poll: Switch("poll", "Read the usage of idle stored logins in the background."),
    pollIntervalMs: Type.Optional(
      Type.Number({
        minimum: 180_000,
        default: MONITOR_DEFAULTS.pollIntervalMs,
        description: "How old an account's reading may get before it is polled. The least allows 20 polls an hour.",
      }),
    ),
    alertThreshold: Type.Optional(
      Fraction("The share of a window at which an alert is raised.", { default: MONITOR_DEFAULTS.alertThreshold }),
    ),
    heartbeat: Switch("heartbeat", "Hand new alerts to the agent's heartbeat."),
    desktop: Switch("desktop", "Show alerts as desktop notifications while `multi-clawd daemon` runs."),
    webhookUrlFile: Type.Optional(
      Text(
        "A file that holds only the URL to which alerts are posted. Such a URL is a secret, so it is not kept here.",
      ),
    ),
    warmUp: Switch("warmUp", "Send one tiny turn after each 5-hour reset, so that the next window starts early."),
  },
  { description: "Polling, alerts and window warm-up, in the gateway and in `multi-clawd daemon`." },
);
export type MonitorConfig = Static<typeof MonitorConfig>;

export const monitorSettings = ({ monitor }: { monitor?: MonitorConfig }) => ({ ...MONITOR_DEFAULTS, ...monitor });
