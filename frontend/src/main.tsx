import "./polyfills";
import "./theme/global.css";
import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, StrictMode, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Route, Routes } from "react-router";
import { queryClient } from "./api/client";
import { CrashBoundary } from "./shared/CrashBoundary";
import { dropStrayClicks } from "./shared/doubleClicks";
import { InLanguage, Waiting } from "./shared/language/InLanguage";
import { cssVariables, theme } from "./theme/theme";

const AdminRoutes = lazy(() => import("./admin/routes"));
const ProjectorPage = lazy(() => import("./admin/projector/ProjectorPage"));
const TradingRoutes = lazy(() => import("./trading/routes"));

dropStrayClicks();
createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        <Notifications position="top-center" limit={3} />
        <CrashBoundary>
          <BrowserRouter>
            <Suspense fallback={<Waiting />}>
              <Routes>
                <Route
                  path="/admin/*"
                  element={
                    <InLanguage language="en">
                      <AdminRoutes />
                    </InLanguage>
                  }
                />
                <Route path="/projector/*" element={<ProjectorPage />} />
                <Route path="/*" element={<TradingRoutes />} />
              </Routes>
            </Suspense>
          </BrowserRouter>
        </CrashBoundary>
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
