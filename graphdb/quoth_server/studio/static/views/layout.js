// Lays out a graph with no cycles in layers, from its inputs at the top to its root at the bottom.
// It is a pure function of the order of its arguments, so the same data gives the same picture.

export const NODE = { width: 232, height: 58 };

const GAP = { x: 20, y: 58 };
const LANE = 12;
const MARGIN = 16;
const SWEEPS = 4;

/**
 * `ids` begins with the root, and an edge runs `from` an input `to` what rests on it. Gives the
 * size, each node's centre, and for each edge the points in the layers that it passes through.
 */
export function layOut(ids, edges) {
  const ranks = rank(ids, edges);
  const layers = [];
  const add = (rank, width) => {
    const slot = { rank, width, above: [], below: [], x: 0 };
    (layers[rank] ??= []).push(slot);
    return slot;
  };
  const slots = new Map(ids.map((id) => [id, add(ranks.get(id), NODE.width)]));
  // An edge that skips layers gets a lane in each, so that it passes between the nodes.
  const routes = edges.map(({ from, to }) => {
    const route = [slots.get(from)];
    for (let r = ranks.get(from) - 1; r > ranks.get(to); r--) route.push(add(r, LANE));
    route.push(slots.get(to));
    route.slice(1).forEach((lower, index) => {
      lower.above.push(route[index]);
      route[index].below.push(lower);
    });
    return route;
  });

  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const layer of layers) place(layer, "below");
    for (const layer of layers.toReversed()) place(layer, "above");
  }

  const all = layers.flat();
  const left = all.reduce((least, slot) => Math.min(least, slot.x - slot.width / 2), Infinity);
  const right = all.reduce((most, slot) => Math.max(most, slot.x + slot.width / 2), -Infinity);
  const centre = (slot) => ({
    x: Math.round(slot.x - left + MARGIN),
    y: (layers.length - 1 - slot.rank) * (NODE.height + GAP.y) + NODE.height / 2 + MARGIN,
  });
  return {
    width: Math.ceil(right - left) + 2 * MARGIN,
    height: layers.length * (NODE.height + GAP.y) - GAP.y + 2 * MARGIN,
    centres: new Map(ids.map((id) => [id, centre(slots.get(id))])),
    routes: routes.map((route) => route.map(centre)),
  };
}

// A node's rank is its longest way down to the root.
function rank(ids, edges) {
  const users = Map.groupBy(edges, (edge) => edge.from);
  const ranks = new Map();
  const of = (id) => {
    if (!ranks.has(id)) {
      ranks.set(id, Math.max(-1, ...(users.get(id) ?? []).map((edge) => of(edge.to))) + 1);
    }
    return ranks.get(id);
  };
  ids.forEach(of);
  return ranks;
}

// Each slot wants to be in line with its neighbours on one side. Slots that would overlap are
// joined in a block, which sits where they want to be on average.
function place(layer, side) {
  for (const slot of layer) {
    const near = slot[side];
    if (near.length) slot.x = near.reduce((sum, other) => sum + other.x, 0) / near.length;
  }
  layer.sort((a, b) => a.x - b.x);
  const blocks = [];
  let offset = 0;
  for (const slot of layer) {
    slot.offset = offset + slot.width / 2;
    offset += slot.width + GAP.x;
    let block = { slots: [slot], shift: slot.x - slot.offset };
    while (blocks.length && blocks.at(-1).shift >= block.shift) {
      const slots = [...blocks.pop().slots, ...block.slots];
      block = { slots, shift: slots.reduce((sum, s) => sum + s.x - s.offset, 0) / slots.length };
    }
    blocks.push(block);
  }
  for (const { slots, shift } of blocks) for (const slot of slots) slot.x = slot.offset + shift;
}
