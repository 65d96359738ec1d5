import assert from "node:assert/strict";
import { test } from "node:test";
import { shipping, subtotal } from "../src/cart.js";

test("adds up the items", () => {
  assert.equal(subtotal([{ price: 250, quantity: 2 }]), 500);
});

test("skips an item whose quantity is zero", () => {
  assert.equal(subtotal([{ price: 250, quantity: 0 }]), 0);
});

test("ships free from $50", () => {
  assert.equal(shipping(4999), 495);
  assert.equal(shipping(5000), 0);
});
