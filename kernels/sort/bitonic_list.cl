// The bitonic sort of a whole list, in place: strides within a tile run in local memory, and each
// launch for longer ones spreads over the device.

KERNEL void sort_tiles(RECORDS(list), uint count) {
  OPEN(list);
  local Tile tile;
  load_tile(&tile, &list, own_tile(count));
  bitonic_sort(&tile, bits_for(min(count, TILE)));
  store_tile(&tile, &list, own_tile(count));
}

// Runs the ITEM_BITS highest strides below 2^bits.
KERNEL void merge_across_tiles(RECORDS(list), uint count, uint bits, uint mirrored) {
  OPEN(list);
  uint shift = bits - ITEM_BITS;
  uint slots[ITEMS];
  Record items[ITEMS];
  EACH_ITEM(i) {
    slots[i] = window_base(device_item(), shift, mirrored, i) + (i << shift);
    items[i] = load_if(&list, slots[i], slots[i] < count);
  }
  compare_window(items, bits, mirrored);
  EACH_ITEM(i) {
    if (slots[i] < count) {
      store(&list, slots[i], items[i]);
    }
  }
}

KERNEL void merge_within_tiles(RECORDS(list), uint count, uint bits) {
  OPEN(list);
  local Tile tile;
  load_tile(&tile, &list, own_tile(count));
  for (int left = bits; left > 0; left -= ITEM_BITS) {
    bitonic_step(&tile, left, false);
  }
  store_tile(&tile, &list, own_tile(count));
}
