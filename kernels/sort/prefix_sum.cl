// Prefix sums over the whole device: add up each tile, scan those sums, then scan within the tiles.

INLINE uint number_or_zero(global const uint* numbers, uint count, uint slot) {
  uint at = work_group() * TILE + slot;
  return at < count ? numbers[at] : 0;
}

KERNEL void sum_tiles(global const uint* numbers, uint count, global uint* sums) {
  local GroupScratch scratch;
  uint sum = 0;
  EACH_ITEM(i) sum += number_or_zero(numbers, count, striped(i));
  sum = group_reduce(SUM, sum, &scratch);
  if (work_item() == 0) {
    sums[work_group()] = sum;
  }
}

// The first tile does not read sums_before, so a single tile needs none.
KERNEL void scan_tiles(global uint* numbers, uint count, global const uint* sums_before,
                       uint inclusive) {
  local GroupScratch scratch;
  local uint tile[PADDED_TILE];
  EACH_ITEM(i) tile[padded_striped(i)] = number_or_zero(numbers, count, striped(i));
  local_barrier();

  uint own = 0;
  EACH_ITEM(i) own += tile[padded_blocked(i)];
  uint before = group_scan(SUM, own, &scratch).inclusive - own;
  before += work_group() > 0 ? sums_before[work_group()] : 0;
  EACH_ITEM(i) {
    uint number = tile[padded_blocked(i)];
    tile[padded_blocked(i)] = inclusive ? before + number : before;
    before += number;
  }
  local_barrier();

  EACH_ITEM(i) {
    uint at = work_group() * TILE + striped(i);
    if (at < count) {
      numbers[at] = tile[padded_striped(i)];
    }
  }
}
