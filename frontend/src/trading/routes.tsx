import { lazy } from "react";
import { Outlet, Route, Routes } from "react-router";
import { InLanguage } from "../shared/language/InLanguage";
import { Landing, NotFound } from "./joining/Landing";
import { OpenLink } from "./joining/OpenLink";
import { PersonalLink } from "./joining/PersonalLink";
import { MarketPage } from "./market/MarketPage";
import { Home } from "./markets/Home";
import { Participant } from "./shell/Participant";

// Fetched when first opened, which keeps the way to the first market light.
const Unsubscribe = lazy(() => import("./joining/Unsubscribe"));
const PracticePage = lazy(() => import("./practice/PracticePage"));
const LeaderboardPage = lazy(() => import("./scores/LeaderboardPage"));
const PortfolioPage = lazy(() => import("./scores/PortfolioPage"));
const ResultsPage = lazy(() => import("./scores/ResultsPage"));
const AboutPage = lazy(() => import("./shell/AboutPage"));
const FinishPage = lazy(() => import("./steps/FinishPage"));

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
        <Route path="*" element={<NotFound />} />
      </Route>
      <Route path="join" element={<PersonalLink />} />
      <Route path="study/:code" element={<OpenLink />} />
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
