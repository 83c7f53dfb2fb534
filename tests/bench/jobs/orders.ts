const REGIONS = ["north", "south", "east", "west"];
const PRODUCTS = ["tea", "coffee", "cocoa", "juice", "water", "milk"];
const CHANNELS = ["shop", "web", "phone"];

/** A year of orders, the same each time. Prices are in cents, and some ratings and discounts are missing. */
export function ordersCsv(count: number): string {
  let state = 1;
  const below = (limit: number): number => (state = state * 48_271 % 2_147_483_647) % limit;
  const rows = Array.from({ length: count }, (_, order) => {
    const date = new Date(Date.UTC(2025, 0, 1 + below(365))).toISOString().slice(0, 10);
    const product = below(PRODUCTS.length);
    const discount = below(40) === 0 ? "none" : `${5 * below(4)}%`;
    const rating = below(12) === 0 ? "" : 1 + below(5);
    const sale = [PRODUCTS[product], CHANNELS[below(3)], 1 + below(9), 60 + 20 * product + below(25)];
    return [order, date, below(400), REGIONS[below(4)], ...sale, discount, rating].join();
  });
  return ["order,date,customer,region,product,channel,units,price,discount,rating", ...rows, ""].join("\n");
}
