// The host loads this without the plugin, to learn at start-up that the declared ids need no API key.
import { DECLARED_IDS } from "../../schemas/catalog.ts";
import { listingFor } from "./listing.ts";

export default DECLARED_IDS.map((id) => listingFor({ id, label: id, models: [] }));
