import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createEnumCodec, decodeStored, encodeStored } from "../../src/io/container.ts";

const identity = (value) => value;
const format = { kind: "model", version: 2, serialize: identity, deserialize: identity };
const content = { name: "é", none: null, parts: [Int8Array.of(-1, 2, 3), new Uint16Array(), Float32Array.of(0.5)] };
const bytes = encodeStored(format, content);

test("content round-trips at any byte alignment", async () => {
  const arrays = fc.oneof(fc.int8Array(), fc.uint16Array(), fc.int32Array(), fc.float32Array({ noNaN: true }));
  await fc.assert(
    fc.property(fc.array(arrays), fc.string({ unit: "binary" }), fc.nat(8), (parts, name, byteOffset) => {
      const stored = encodeStored(format, { name, parts });
      const shifted = new Uint8Array(stored.length + byteOffset);
      shifted.set(stored, byteOffset);
      expect(decodeStored(format, shifted.subarray(byteOffset), "f")).toEqual({ name, parts });
    }),
  );
});

test("a view stores only its own range of a buffer", () => {
  const view = Int32Array.of(1, 2, 3, 4).subarray(1, 3);
  expect(decodeStored(format, encodeStored(format, view), "f")).toEqual(Int32Array.of(2, 3));
});

test("every truncation and every changed byte is rejected", () => {
  expect(decodeStored(format, bytes, "f")).toEqual(content);
  for (let offset = 0; offset < bytes.length; offset++) {
    expect(() => decodeStored(format, bytes.subarray(0, offset), "f")).toThrow("f: AX120");
    const changed = Uint8Array.from(bytes, (byte, index) => (index === offset ? byte ^ 2 : byte));
    expect(() => decodeStored(format, changed, "f"), `byte ${offset}`).toThrow(/f: AX12\d/);
  }
});

test("a file of another kind or version is rejected", () => {
  expect(() => decodeStored({ ...format, kind: "index" }, bytes, "f")).toThrow("AX120");
  expect(() => decodeStored({ ...format, version: 1 }, bytes, "f")).toThrow("AX121");
  expect(() => decodeStored({ ...format, version: 3 }, bytes, "f")).toThrow("AX122");
});

test("an older file passes through each later migration in order, and its arrays are not copied", () => {
  const migrations = {
    1: () => expect.unreachable(),
    2: ({ name, parts }) => ({ title: name, parts }),
    3: ({ title, parts }) => ({ titles: [title], weights: parts[2] }),
  };
  const { titles, weights } = decodeStored({ ...format, version: 4, migrations }, bytes, "f");
  expect([titles, weights]).toEqual([["é"], Float32Array.of(0.5)]);
  expect(weights.buffer).toBe(bytes.buffer);
  expect(() => decodeStored({ ...format, version: 5, migrations }, bytes, "f")).toThrow("AX122");
  expect(() => decodeStored({ ...format, kind: "index", version: 4, migrations }, bytes, "f")).toThrow("AX120");
});

test("an enum codec converts in both directions and rejects an unknown stored name", () => {
  const codec = createEnumCodec({ iterative: "peeled" });
  expect([codec.serialize("iterative"), codec.deserialize("peeled")]).toEqual(["peeled", "iterative"]);
  expect(() => codec.deserialize("iterative")).toThrow(RangeError);
});
