import { Container, Group, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { Suspense, useEffect } from "react";
import { Link, Outlet, useLocation } from "react-router";
import { client } from "../api/client";
import { Logo } from "../shared/Logo";
import { SchemeToggle } from "../shared/SchemeToggle";
import { Loaded, Loading } from "../shared/states";
import { ChangePassword } from "./account/password";
import { SignIn } from "./account/SignIn";
import { useWatchedSession } from "./account/session";
import { ActionMenu } from "./parts/actions/actions";
import { openDialog } from "./parts/forms/Form";
import { LinkTabs } from "./parts/layout/LinkTabs";
import classes from "./Shell.module.css";
import { Tasks } from "./studies/Tasks";

const AREAS = ["Datasets", "Models", "Lab", "Team"].map((label) => ({
  label,
  to: `/admin/${label.toLowerCase()}`,
}));

async function signOut() {
  await client.DELETE("/api/v1/session");
  sessionStorage.clear();
  // A fresh page holds nothing of this admin's in memory.
  location.assign("/admin");
}

/** The dashboard's header around the current page, or the sign-in form in its place. */
export function Shell() {
  return (
    <Loaded query={useWatchedSession()}>
      {({ admin, needs_setup }) =>
        admin ? <Dashboard name={admin.name} /> : <SignIn needsSetup={needs_setup} />
      }
    </Loaded>
  );
}

function Dashboard({ name }: { name: string }) {
  const { pathname } = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new page starts at its top, with no dialog
  useEffect(() => {
    scrollTo(0, 0);
    return modals.closeAll;
  }, [pathname]);
  return (
    <>
      <header className={classes.header}>
        <a href="#content" className={classes.skip}>
          Skip to the content
        </a>
        <Container size="lg" className={classes.bar}>
          <Link to="/admin" className={classes.logo}>
            <Logo />
          </Link>
          <div className={classes.areas}>
            <LinkTabs
              label="Dashboard"
              tabs={[{ label: "Studies", to: "/admin" }, ...AREAS]}
              current={AREAS.find(({ to }) => pathname.startsWith(to))?.to ?? "/admin"}
            />
          </div>
          <Group gap={6} wrap="nowrap" ml="auto">
            <Text size="sm" c="dimmed" maw={160} truncate visibleFrom="sm">
              {name}
            </Text>
            <SchemeToggle />
            <ActionMenu
              inRow
              label="Your account"
              actions={[
                { label: "Change password", run: () => openDialog("Change password", <ChangePassword />) },
                { label: "Sign out", run: signOut },
              ]}
            />
          </Group>
        </Container>
      </header>
      <Container component="main" id="content" className={classes.content} size="lg" pt="lg" pb={80}>
        <Suspense fallback={<Loading />}>
          <Outlet />
        </Suspense>
      </Container>
      <Tasks />
    </>
  );
}
