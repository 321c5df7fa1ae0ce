import { asText } from "../../../schemas/json.ts";
import type { SessionRow } from "../../pool/store/sessions.ts";
import type { News } from "./follow.ts";

const MAX_TITLE = 120;

/** What a session has come to, and must still be on the next account. */
export interface Conversation {
  /** Claude Code's session id. It changes with `/clear` and `/resume`. */
  id?: string;
  file?: string;
  /** The model that the user wants. It is only a guess until `claude` has named it. */
  model: string;
  modelKnown: boolean;
  effort?: string;
  permissionMode?: string;
  remoteControl?: boolean;
  /** The directories that the user added and agreed to, by `--add-dir` or `/add-dir`. Undefined until `claude` has said. */
  addedDirs?: string[];
  titles: { given?: string; generated?: string };
  /** The run's first prompt. If it came as an argument after a flag that we do not know, this tells it from a value. */
  opening?: string;
}

export function noteNews(conversation: Conversation, news: News): void {
  conversation.permissionMode = news.permissionMode ?? conversation.permissionMode;
  conversation.titles.given = news.customTitle ?? conversation.titles.given;
  conversation.titles.generated = news.aiTitle ?? conversation.titles.generated;
}

/** A prompt can hold a secret, so only a title that Claude Code or the user gave is stored. */
export const titleOf = ({ titles }: Conversation): SessionRow["title"] =>
  asText(titles.given ?? titles.generated)?.slice(0, MAX_TITLE) ?? null;
