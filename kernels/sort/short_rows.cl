// Sorts ranges of up to 2^bits records in local memory, as many side by side as a tile holds.
// Options: one of ODD_EVEN, BITONIC, MERGE, and RADIX, which takes whole tiles only.

// The part of a range that starts at this slot's record; empty where the slot is padding.
INLINE Range behind_slot(global const Range* ranges, uint count, uint bits, uint slot) {
  uint run = (work_group() << (TILE_BITS - bits)) + (slot >> bits);
  Range range = ranges[min(run, count - 1)];
  range.start += slot & ((1u << bits) - 1);
  range.end = run < count ? range.end : 0;
  return range;
}

KERNEL void sort_ranges(global const Range* ranges, uint first, uint count, RECORDS(from),
                        RECORDS(to), uint bits) {
  OPEN(from);
  OPEN(to);
  local Tile tile;
  ranges += first;
  Range leading = behind_slot(ranges, count, bits, 0);
  if (leading.start == leading.end) {
    return;  // A tile of a long row that was in order.
  }

  // All ranges come first, so that the loads of records need not wait for them one by one.
  Record items[ITEMS];
  Range rests[ITEMS];
  EACH_ITEM(i) rests[i] = behind_slot(ranges, count, bits, striped(i));
  EACH_ITEM(i) items[i] = load_if(&from, rests[i].start, rests[i].start < rests[i].end);
  put_striped(&tile, items);

#if defined(ODD_EVEN)
  odd_even_sort(&tile, bits);
#elif defined(BITONIC)
  bitonic_sort(&tile, bits);
#elif defined(MERGE)
  merge_sort(&tile, bits);
#elif defined(RADIX)
  local RadixScratch scratch;
  radix_sort_below_prefix(&tile, leading.end - leading.start, &scratch);
#endif

  // Unrolling this loop in full is slower on a GPU.
#pragma unroll 4
  for (uint slot = work_item(), i = 0; i < ITEMS; i++, slot += GROUP) {
    Range rest = behind_slot(ranges, count, bits, slot);
    if (rest.start < rest.end) {
      store(&to, rest.start, get(&tile, padded(slot)));
    }
  }
}
