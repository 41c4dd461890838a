import { Container, Group, Stack } from "@mantine/core";
import { IconBriefcase, IconChartLine, IconTarget, IconTrophy, IconUserCircle } from "@tabler/icons-react";
import { Suspense, useEffect, useRef } from "react";
import { Link, Outlet, useLocation } from "react-router";
import { Logo } from "../../shared/Logo";
import { t } from "../../shared/language";
import { SchemeToggle } from "../../shared/SchemeToggle";
import { Loading } from "../../shared/states";
import { pageOf, useProfile } from "../session";
import { PayNotice } from "../steps/Pay";
import { Announcement, ConnectionNotice, FinishPrompt } from "./notices";
import classes from "./Shell.module.css";

const sections = () => [
  { page: "", label: t("Markets"), Icon: IconChartLine },
  { page: "portfolio", label: t("Portfolio"), Icon: IconBriefcase },
  { page: "leaderboard", label: t("Leaderboard"), Icon: IconTrophy },
  { page: "results", label: t("Results"), Icon: IconTarget },
];

/** The frame of a participant's pages. On a phone its navigation sits at the bottom. */
export function Shell() {
  const { id, pseudonym, shows } = useProfile();
  const { pathname } = useLocation();
  const section = pathname.split("/")[3]?.replace("markets", "") ?? "";
  const main = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page starts at its top, for the keyboard too
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pathname]);

  return (
    <>
      <header className={classes.header}>
        <Container size={1120} className={classes.bar}>
          <Link to={pageOf(id)} className={classes.home}>
            <Logo size={24} />
          </Link>
          <nav className={classes.sections} aria-label={t("Sections")}>
            {sections()
              .filter(({ page }) => page !== "leaderboard" || shows.leaderboard)
              .map(({ page, label, Icon }) => (
                <Link key={page} to={pageOf(id, page)} aria-current={page === section ? "page" : undefined}>
                  <Icon size={20} stroke={1.7} aria-hidden />
                  {label}
                </Link>
              ))}
          </nav>
          <Group gap={2} wrap="nowrap" ml="auto" miw={0}>
            <Link
              to={pageOf(id, "about")}
              className={classes.me}
              aria-label={t("{name}: about this study", { name: pseudonym })}
            >
              <IconUserCircle size={20} stroke={1.7} aria-hidden />
              <span>{pseudonym}</span>
            </Link>
            <SchemeToggle />
          </Group>
        </Container>
      </header>
      <ConnectionNotice />
      <Container component="main" size={1120} className={classes.main} ref={main} tabIndex={-1}>
        <Stack>
          <Announcement />
          {section !== "about" && <PayNotice />}
          {section !== "finish" && <FinishPrompt />}
          <Suspense fallback={<Loading />}>
            <Outlet />
          </Suspense>
        </Stack>
      </Container>
    </>
  );
}
