import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { startServer } from "../support/server.ts";

test("/openapi.json is valid OpenAPI 3.1", async () => {
  const document = await (await startServer()).get("/openapi.json");
  const validator = new Validator();
  expect(await validator.validate(document)).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  const operations = Object.values(document.paths).flatMap((pathItem) => Object.values(pathItem));
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  expect(document.paths["/api/jobs/{id}"].get.parameters).toMatchObject([
    { in: "path", name: "id", required: true, schema: { type: "integer" } },
  ]);
});
