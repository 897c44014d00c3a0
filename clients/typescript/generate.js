// Writes the wire types from the OpenAPI document of the server at WEIRGATE_URL. With --check, only compares them.
import { readFileSync, writeFileSync } from "node:fs";
import openapiTypes, { astToString } from "openapi-typescript";

const file = new URL("src/generated/api.ts", import.meta.url);
const tree = await openapiTypes(new URL("/api/v1/openapi.json", process.env.WEIRGATE_URL), {
  defaultNonNullable: false,
});
const types = `// Made by \`npm run generate\` from the server's OpenAPI document. Do not edit.\n${astToString(tree)}`;

if (!process.argv.includes("--check")) {
  writeFileSync(file, types);
} else if (readFileSync(file, "utf8") !== types) {
  console.error("The TypeScript client's types are out of date. Run: cargo build && npm run generate -w weirgate");
  process.exitCode = 1;
}
