/**
 * On a starved machine, OpenClaw 2026.9.6 can fail to close one agent's database as it opens another's, and then fails
 * every turn with this. The test that meets it is run again on a new gateway; no other failure is.
 */
export const HOST_WEDGED = /Agent database cleanup failed/;
