import { Type } from "@sinclair/typebox";
import { Text } from "./account.ts";

export const ChainConfig = Type.Object({
  intended: Type.Optional(
    Type.Array(Text("A location as `chain` prints it, a setting that holds several, or a ref such as anthropic/*."), {
      description: "Model refs that are meant to be as they are. `chain` neither reports nor changes them.",
    }),
  ),
});
