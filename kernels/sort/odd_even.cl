// The odd-even transposition sort, which is stable: n rounds that compare neighbours sort n slots.

// Sorts each aligned run of 2^bits slots.
INLINE void odd_even_sort(local Tile* tile, uint bits) {
  uint last = (1u << bits) - 1;
  for (uint round = 0; round <= last; round++) {
    for (uint slot = 2 * work_item() + round % 2; slot < TILE; slot += 2 * GROUP) {
      if ((slot & last) != last) {
        Record first = get(tile, padded(slot));
        Record second = get(tile, padded(slot + 1));
        if (second.key < first.key) {
          put(tile, padded(slot), second);
          put(tile, padded(slot + 1), first);
        }
      }
    }
    local_barrier();
  }
}
