import { Outlet, Route, Routes } from "react-router";
import { InLanguage } from "../shared/language/InLanguage";
import { Landing, NotFound } from "./joining/Landing";
import { OpenLink } from "./joining/OpenLink";
import { PersonalLink } from "./joining/PersonalLink";
import { Unsubscribe } from "./joining/Unsubscribe";
import { MarketPage } from "./market/MarketPage";
import { Home } from "./markets/Home";
import { PracticePage } from "./practice/PracticePage";
import { LeaderboardPage } from "./scores/LeaderboardPage";
import { PortfolioPage } from "./scores/PortfolioPage";
import { ResultsPage } from "./scores/ResultsPage";
import { AboutPage } from "./shell/AboutPage";
import { Participant } from "./shell/Participant";
import { FinishPage } from "./steps/FinishPage";

export default function TradingRoutes() {
  return (
    <Routes>
      <Route
        element={
          <InLanguage>
            <Outlet />
          </InLanguage>
        }
      >
        <Route index element={<Landing />} />
        <Route path="join" element={<PersonalLink />} />
        <Route path="study/:code" element={<OpenLink />} />
        <Route path="*" element={<NotFound />} />
      </Route>
      <Route path="unsubscribe" element={<Unsubscribe />} />
      <Route path="p/:participantId" element={<Participant />}>
        <Route index element={<Home />} />
        <Route path="markets/:marketId" element={<MarketPage />} />
        <Route path="practice" element={<PracticePage />} />
        <Route path="portfolio" element={<PortfolioPage />} />
        <Route path="leaderboard" element={<LeaderboardPage />} />
        <Route path="results" element={<ResultsPage />} />
        <Route path="about" element={<AboutPage />} />
        <Route path="finish" element={<FinishPage />} />
      </Route>
    </Routes>
  );
}
