// The two ways to give a long row's keys their buckets. Both keep the keys' order, and both part
// the smallest key from the largest, so that dealing a bucket out again always makes progress.
// Options: ADAPTIVE, BUCKETS_PER_TILE (at least 2).

// One per work-item at most, so that a tile's share of a bucket is still worth a write to memory.
INLINE uint bucket_count(global const LongRow* row) {
  return min(tiles_for(row->range.end - row->range.start) * BUCKETS_PER_TILE, (uint)GROUP);
}

// Where the row's part starts in the arrays that have an element per bucket.
INLINE uint first_bucket(global const LongRow* row) { return row->first_tile * BUCKETS_PER_TILE; }

#if ADAPTIVE

// Buckets start at splitters, the quantiles of a sample.

#define SAMPLES_PER_BUCKET 64

typedef struct {
  Key tree[GROUP];  // The splitters level by level from index 1, which spares bank conflicts.
} BucketMap;

INLINE uint scramble(uint number) {
  number = (number ^ number >> 16) * 0x9E3779B1u;
  return (number ^ number >> 15) * 0x9E3779B1u;
}

// A work-group per row.
KERNEL void plan_buckets(LONG_ROWS, RECORDS(list), global Key* splitters) {
  OPEN(list);
  local Tile tile;
  global const LongRow* row = rows + work_group();
  if (!row->survey.descends) {
    return;
  }
  uint buckets = bucket_count(row);
  uint bits = min(bits_for(buckets * SAMPLES_PER_BUCKET), (uint)TILE_BITS);
  Range range = row->range;
  Record items[ITEMS];
  EACH_ITEM(i) {
    // One key from a scrambled place in each stretch of the row: a fixed step could meet a period.
    uint fraction = striped(i) << (32 - bits) | scramble(range.end + striped(i)) >> bits;
    uint at = range.start + mul_hi(fraction, range.end - range.start);
    items[i].key = load_if(&list, at, striped(i) >> bits == 0).key;
    items[i].value = 0;
  }
  put_striped(&tile, items);
  bitonic_sort(&tile, bits);

  uint bucket = work_item();
  if (bucket > 0 && bucket < buckets) {
    Key splitter = tile.keys[padded((bucket << bits) / buckets)];
    Key previous = tile.keys[padded(((bucket - 1) << bits) / buckets)];
    // A key that fills a bucket gets one to itself, which then needs no sorting.
    splitter = add_sat(splitter, (Key)(splitter == previous));
    splitters[first_bucket(row) + bucket] =
        clamp(splitter, (Key)row->survey.low + 1, (Key)row->survey.high);
  }
}

// The caller waits at a barrier before it uses the map.
INLINE void open_map(local BucketMap* map, global const LongRow* row, global const Key* splitters) {
  uint buckets = bucket_count(row);
  uint depth = bits_for(buckets);
  uint node = work_item();
  if (node > 0 && node >> depth == 0) {
    uint level = 31 - clz(node);
    uint bucket = (2 * (node - (1u << level)) + 1) << (depth - 1 - level);
    map->tree[node] = bucket < buckets ? splitters[first_bucket(row) + bucket] : KEY_MAX;
  }
}

INLINE void find_buckets(local const BucketMap* map, global const LongRow* row, const Record* items,
                         uint* found) {
  uint buckets = bucket_count(row);
  uint depth = bits_for(buckets);
  EACH_ITEM(i) found[i] = 1;
  for (uint level = 0; level < depth; level++) {
    EACH_ITEM(i) found[i] = 2 * found[i] + (map->tree[found[i]] <= items[i].key);
  }
  EACH_ITEM(i) found[i] = min(found[i] - (1u << depth), buckets - 1);
}

#else

// Buckets are equal parts of the range of keys.

#define SCALE_BITS 20

typedef struct {
  uint unused;
} BucketMap;

// A key's distance from the smallest, shifted so that the largest key's just fills 32 bits.
INLINE uint distance_of(Key key, Key low, Key high) {
  return (key - low) << clz(high - low) >> (KEY_BITS - 32);
}

// A work-group per row.
KERNEL void plan_buckets(LONG_ROWS, RECORDS(list), global Key* splitters) {
  global LongRow* row = rows + work_group();
  if (work_item() == 0 && row->survey.descends) {
    ulong span = distance_of(row->survey.high, row->survey.low, row->survey.high) + 1ul;
    row->scale = ((ulong)bucket_count(row) << (32 + SCALE_BITS)) / span;
  }
}

INLINE void open_map(local BucketMap* map, global const LongRow* row, global const Key* splitters) {
}

INLINE void find_buckets(local const BucketMap* map, global const LongRow* row, const Record* items,
                         uint* found) {
  Key low = row->survey.low;
  Key high = row->survey.high;
  uint scale = row->scale;
  EACH_ITEM(i) found[i] = mul_hi(distance_of(items[i].key, low, high), scale) >> SCALE_BITS;
}

#endif
