import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { catalogues } from "./tools/catalogues.ts";

export default defineConfig({
  plugins: [react(), catalogues()],
  build: {
    // As docs/server.md states them. Newer syntax and CSS are rewritten for these.
    target: ["safari15.4", "ios15.4", "chrome108", "edge108", "firefox121"],
    outDir: "../backend/hybridmarket/static",
    emptyOutDir: true,
    // The content security policy allows no fonts from data: addresses.
    assetsInlineLimit: 0,
  },
  server: {
    fs: { allow: [".", "../backend/hybridmarket/languages"] },
    proxy: { "/api": { target: "http://127.0.0.1:8000", ws: true } },
  },
});
