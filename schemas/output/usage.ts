import { type Static, Type } from "@sinclair/typebox";
import { OneOf } from "../config/pool.ts";
import { StatusReport, Time, WindowReport } from "./overview.ts";

export const Alert = Type.Object({
  key: Type.String({ description: "The same for as long as the alert stays true." }),
  kind: OneOf(["exhausted", "degraded", "dead-login", "login-lapsing", "paid-overage", "usage"], {
    description: "What is wrong.",
  }),
  account: Type.Optional(Type.String()),
  text: Type.String(),
});
export type Alert = Static<typeof Alert>;

const Trend = Type.Object({
  perHour: Type.Optional(Type.Number({ description: "The fraction used in an hour. Absent while it is unknown." })),
  runsOutAt: Type.Optional(Time("When it is full at that rate. Absent if it lasts until its reset.")),
  unused: Type.Optional(Type.Number({ description: "The fraction that is on course to expire unused." })),
});
export type Trend = Static<typeof Trend>;

export const WindowUsage = Type.Object({ ...WindowReport.properties, ...Trend.properties });
export type WindowUsage = Static<typeof WindowUsage>;

export const PoolUsage = Type.Object({
  window: Type.String(),
  left: Type.Number({ description: "The fraction of the pool's quota that is left, weighted by plan size." }),
  ...Trend.properties,
});
export type PoolUsage = Static<typeof PoolUsage>;

export const Refresh = Type.Object({
  account: Type.String(),
  outcome: OneOf(["read", "skipped", "failed"], {
    description: "skipped: no request was made. failed: one was, and it brought no current figures.",
  }),
  detail: Type.Optional(Type.String()),
});
export type Refresh = Static<typeof Refresh>;

/** `usage --json`. */
export const UsageReport = Type.Object({
  at: Time("When the report was made."),
  accounts: Type.Array(
    Type.Object({
      id: Type.String(),
      status: StatusReport,
      windows: Type.Array(WindowUsage),
      runsOutAt: Type.Optional(Time("When the first window that binds every model is full.")),
      pollProblem: Type.Optional(Type.String({ description: "Why the last poll failed, if nothing was read since." })),
    }),
  ),
  pool: Type.Optional(
    Type.Object({
      id: Type.String(),
      windows: Type.Array(PoolUsage, { description: "5-hour, then weekly." }),
      runsOutAt: Type.Optional(Time("When no member has quota left, if that comes before the resets.")),
      unread: Type.Array(Type.String(), { description: "Members with no reading, which the forecast leaves out." }),
    }),
  ),
  alerts: Type.Array(Alert),
  refreshed: Type.Optional(Type.Array(Refresh, { description: "With --refresh or --probe: how each request went." })),
});
export type UsageReport = Static<typeof UsageReport>;
