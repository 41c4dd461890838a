import { Container } from "@mantine/core";
import { Component, type ReactNode } from "react";
import { t } from "./language";
import { ErrorState } from "./states";

/** Offers a reload in place of a blank page, as when a script fails to arrive or the server was upgraded. */
export class CrashBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  render() {
    if (!this.state.crashed) return this.props.children;
    return (
      <Container component="main" size="xs" py="xl">
        <ErrorState error={t("This page could not be shown.")} onRetry={() => location.reload()} />
      </Container>
    );
  }
}
