import { client, isRefusal, result } from "../../api/client";
import type { MarketView } from "../../api/schema";

const AT_ONCE = 100;

/** Asks for the finished markets that a snapshot leaves out. Those wanted together share a call. */
export function recaller(participantId: string, adopt: (markets: MarketView[]) => void) {
  const wanted: string[] = [];
  let asking = false;

  async function ask() {
    const ids = wanted.slice(0, AT_ONCE);
    const params = { path: { participant_id: participantId }, query: { market_id: ids } };
    try {
      adopt(await result(client.GET("/api/v1/me/{participant_id}/finished-markets", { params })));
    } catch (error) {
      if (!isRefusal(error)) return void setTimeout(ask, 2000);
    }
    wanted.splice(0, ids.length);
    asking = wanted.length > 0;
    if (asking) setTimeout(ask);
  }

  return (marketId: string) => {
    wanted.push(marketId);
    if (!asking) setTimeout(ask);
    asking = true;
  };
}
