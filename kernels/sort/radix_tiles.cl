// The block radix sort on each tile of a list.
// Options: STRIPED.

// Writes one work-item's items after another's, where work-item w has ranks w, w + GROUP, ...
INLINE void store_striped(local const Tile* tile, const Records* records, Range range) {
  uint length = range.end - range.start;
  uint first = range.start + work_item() * (length / GROUP) + min(work_item(), length % GROUP);
  EACH_ITEM(i) {
    if (striped(i) < length) {
      store(records, first + i, get(tile, padded_striped(i)));
    }
  }
}

KERNEL void sort_tiles(RECORDS(list), uint count, uint low_bit, uint high_bit) {
  OPEN(list);
  local Tile tile;
  local RadixScratch scratch;
  load_tile(&tile, &list, own_tile(count));
  radix_sort(&tile, low_bit, high_bit, &scratch);
  if (STRIPED) {
    store_striped(&tile, &list, own_tile(count));
  } else {
    store_tile(&tile, &list, own_tile(count));
  }
}
