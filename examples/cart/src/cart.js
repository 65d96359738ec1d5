// All amounts are in cents.

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

export function shipping(amount) {
  return amount >= 5000 ? 0 : 495;
}
