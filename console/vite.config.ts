import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // The bundle is committed, so its names stay the same. The server's ETags keep caches right.
    rolldownOptions: {
      output: { entryFileNames: "console.js", assetFileNames: "[name][extname]" },
      // Libraries say "use client", which matters only where a server renders.
      checks: { moduleLevelDirective: false },
    },
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.txt" },
    modulePreload: false,
    // Older targets would have light-dark() rewritten, after which the theme could not be chosen.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
  },
  server: { proxy: { "/api": { target: process.env.WEIRGATE_URL ?? "http://127.0.0.1:8080" } } },
});
