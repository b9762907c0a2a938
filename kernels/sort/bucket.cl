// One round of the bucket sort: count, scan and scatter each long row's records into buckets.
// Work-item b looks after bucket b. `cursors` and `buckets` start as zeros.

// Loads a tile, and gives each record its bucket and its rank among the tile's records there.
INLINE void deal_tile(const Records* list, Range range, global const LongRow* row,
                      global const Key* splitters, local BucketMap* map, local uint* counts,
                      Record* items, uint* found, uint* ranks) {
  load_items(list, range, items);
  counts[work_item()] = 0;
  open_map(map, row, splitters);
  local_barrier();
  find_buckets(map, row, items, found);
  EACH_ITEM(i) ranks[i] = striped(i) < range.end - range.start ? atomic_inc(counts + found[i]) : 0;
  local_barrier();
}

// A work-group per tile.
KERNEL void count_buckets(LONG_ROWS, RECORDS(list), global const Key* splitters,
                          global uint* cursors) {
  OPEN(list);
  local BucketMap map;
  local uint counts[GROUP];
  Range range = tiles[work_group()];
  if (range.start == range.end) {
    return;
  }
  global const LongRow* row = rows + owners[work_group()];
  Record items[ITEMS];
  uint found[ITEMS];
  uint ranks[ITEMS];
  deal_tile(&list, range, row, splitters, &map, counts, items, found, ranks);
  if (counts[work_item()] > 0) {
    atomic_add(cursors + first_bucket(row) + work_item(), counts[work_item()]);
  }
}

// A work-group per row. Turns each count into the place of the bucket's first record.
KERNEL void scan_buckets(LONG_ROWS, global uint* cursors, global Range* buckets) {
  local GroupScratch scratch;
  global const LongRow* row = rows + work_group();
  uint bucket = first_bucket(row) + work_item();
  uint count = work_item() < bucket_count(row) ? cursors[bucket] : 0;
  uint end = row->range.start + group_scan(SUM, count, &scratch).inclusive;
  if (count > 0) {
    Range range = {end - count, end};
    cursors[bucket] = range.start;
    buckets[bucket] = range;
  }
}

// A work-group per tile. It groups the tile by bucket in local memory, and so writes whole runs.
KERNEL void scatter_buckets(LONG_ROWS, RECORDS(from), RECORDS(to), global const Key* splitters,
                            global uint* cursors) {
  OPEN(from);
  OPEN(to);
  local Tile tile;
  local BucketMap map;
  local GroupScratch scratch;
  local uint counts[GROUP];
  local uint displacements[GROUP];  // From a slot of the tile to its place in the list.
  local uchar slot_buckets[TILE];
  Range range = tiles[work_group()];
  if (range.start == range.end) {
    return;
  }
  global const LongRow* row = rows + owners[work_group()];
  Record items[ITEMS];
  uint found[ITEMS];
  uint ranks[ITEMS];
  deal_tile(&from, range, row, splitters, &map, counts, items, found, ranks);

  uint count = counts[work_item()];
  uint place = count > 0 ? atomic_add(cursors + first_bucket(row) + work_item(), count) : 0;
  uint first_slot = group_scan(SUM, count, &scratch).inclusive - count;
  local uint* first_slots = counts;
  first_slots[work_item()] = first_slot;
  local_barrier();

  // The tile is never read in blocks here, so it goes without padding.
  EACH_ITEM(i) {
    if (striped(i) < range.end - range.start) {
      uint slot = first_slots[found[i]] + ranks[i];
      put(&tile, slot, items[i]);
      slot_buckets[slot] = found[i];
    }
  }
  displacements[work_item()] = place - first_slot;
  local_barrier();

  EACH_ITEM(i) {
    uint slot = striped(i);
    if (slot < range.end - range.start) {
      store(&to, slot + displacements[slot_buckets[slot]], get(&tile, slot));
    }
  }
}
