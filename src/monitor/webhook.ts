import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { codeOf } from "../../schemas/fault.ts";
import { readText } from "../claude/files.ts";
import { type AlertRoute, linesOf, type News } from "./news.ts";
import { escapeMarkup } from "./notify.ts";

const TIMEOUT_MS = 15_000;
const DISCORD_MAX_LENGTH = 2000;

/** The URL is a secret, so no message quotes it. */
async function readWebhookUrl(file: string): Promise<URL> {
  const text = (await readText(file))?.trim();
  if (!text) throw new Error(`${file} is ${text === undefined ? "missing" : "empty"}`);
  const url = /^https?:\/\/[!-~]{1,4096}$/i.test(text) && URL.parse(text);
  if (!url) throw new Error(`${file} must hold only an http or https URL, as UTF-8 text`);
  return url;
}

/** Slack and Mattermost show `text`, Discord shows `content`, and a program reads the two lists. */
function bodyOf(news: News) {
  const message = linesOf(news)
    .map((line) => `multi-clawd: ${line}`)
    .join("\n");
  return {
    text: escapeMarkup(message),
    content: message.slice(0, DISCORD_MAX_LENGTH),
    allowed_mentions: { parse: [] },
    ...news,
  };
}

/** Node's own client honours proxy variables, follows no redirect, and unlike `fetch` leaves the daemon small. */
async function post(url: URL, body: object, env: NodeJS.ProcessEnv): Promise<number> {
  const { request, Agent } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const sent = request(url, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "multi-clawd" },
    agent: new Agent({ proxyEnv: env }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const [response] = (await once(sent.end(JSON.stringify(body)), "response")) as [IncomingMessage];
  response.destroy();
  return response.statusCode ?? 0;
}

/** The route that needs no model. */
export const webhookRoute: AlertRoute = {
  name: "webhook",
  exclusive: true,
  isOn: ({ config }) => config.monitor?.webhookUrlFile !== undefined,
  async send(news, { config, env }) {
    const url = await readWebhookUrl(config.monitor?.webhookUrlFile ?? "");
    const status = await post(url, bodyOf(news), env).catch((error) => {
      throw new Error(`the address could not be reached (${codeOf(error) ?? "no answer"})`);
    });
    if (status < 200 || status > 299) throw new Error(`the address answered with status ${status}`);
  },
};
