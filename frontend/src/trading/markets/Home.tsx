import { Anchor } from "@mantine/core";
import { useEffect, useState } from "react";
import { Link, Navigate, useLocation, useSearchParams } from "react-router";
import { plural, rich, t } from "../../shared/language";
import { Loaded } from "../../shared/states";
import { usePractised } from "../practice/usePractised";
import { pageOf, useLive, useProfile } from "../session";
import { Page } from "../shell/Page";
import { MarketList } from "./MarketList";
import classes from "./markets.module.css";
import { hasAnswered } from "./status";
import { useMarketList } from "./useMarketList";

const SEARCHED_FROM = 10;
const TYPING_MS = 250;

export function Home() {
  const { id, study, step, practice_market } = useProfile();
  const { state, pathname } = useLocation();
  // This page stays while the next one loads, and must not then send someone elsewhere than they clicked.
  const arrived = state === "arrived" && pathname === location.pathname;
  const [practised] = usePractised();
  // In the address, so that going back from a market finds the list as it was.
  const [address, setAddress] = useSearchParams();
  const [q, page] = [address.get("q") ?? "", Math.max(0, Math.floor(Number(address.get("page"))) || 0)];
  const [typed, setTyped] = useState(q);
  // The link to all markets changes the address too, and the box must not then put its words back.
  const [searched, setSearched] = useState(q);
  if (searched !== q) {
    setSearched(q);
    if (!q) setTyped("");
  }
  const list = useMarketList(page, q);
  useEffect(() => {
    if (typed === q) return;
    const timer = setTimeout(() => setAddress(typed ? { q: typed } : {}, { replace: true }), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, q, setAddress]);

  if (arrived && (step === "exit" || step === "done")) return <Navigate replace to={pageOf(id, "finish")} />;
  if (practice_market && !practised && step === "trading")
    return <Navigate replace to={pageOf(id, "practice")} />;
  const [only, ...others] = list.data?.markets.filter(({ status }) => status === "open") ?? [];
  // Someone who has just followed their link has no use for a list of one.
  if (arrived && only && !others.length) return <Navigate replace to={pageOf(id, `markets/${only.id}`)} />;

  function turn(page: number) {
    setAddress({ q, page: String(page) }, { replace: true });
    scrollTo(0, 0);
  }
  return (
    <Page title={study.name} lead={<Progress />}>
      {(typed || (list.data?.opened ?? 0) >= SEARCHED_FROM) && (
        <input
          type="search"
          className={classes.search}
          aria-label={t("Search the questions")}
          placeholder={t("Search the questions")}
          maxLength={200}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <Loaded query={list}>{(list) => <MarketList list={list} page={page} onPage={turn} />}</Loaded>
    </Page>
  );
}

function Progress() {
  const { id } = useProfile();
  const sentence = useLive(({ markets }) => {
    const open = [...markets.values()].filter(({ status }) => status === "open");
    const untraded = open.filter((market) => !hasAnswered(market)).length;
    if (!open.length) return "";
    return untraded
      ? plural(untraded, "{count} open market still to trade.", "{count} open markets still to trade.")
      : t("You have traded in every open market.");
  });
  const link = <Anchor component={Link} to={pageOf(id, "practice")} inherit />;
  return (
    <>
      {sentence} {rich("New to this? <link>Practise for a minute</link>.", { link })}
    </>
  );
}
