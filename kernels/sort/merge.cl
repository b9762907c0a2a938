// The bottom-up merge sort on a tile, which is stable. A merge is shared out by its output: a
// binary search tells each work-item where in the two runs its part begins.

INLINE Key tile_key(local const Tile* tile, uint slot) { return tile->keys[padded(slot)]; }

// Defines the search for how many of the first `taken` merged records come from the left run, for
// runs [left, right) and [right, end). OpenCL C 1.2 has no pointer that serves both memories.
#define DEFINE_SPLIT(name, Source, key_at)                                               \
  INLINE uint name(Source source, uint left, uint right, uint end, uint taken) {         \
    uint low = sub_sat(taken, end - right);                                              \
    uint high = min(taken, right - left);                                                \
    while (low < high) {                                                                 \
      uint middle = (low + high) / 2;                                                    \
      if (key_at(source, left + middle) <= key_at(source, right + taken - 1 - middle)) { \
        low = middle + 1;                                                                \
      } else {                                                                           \
        high = middle;                                                                   \
      }                                                                                  \
    }                                                                                    \
    return low;                                                                          \
  }

DEFINE_SPLIT(split_in_tile, local const Tile*, tile_key)
DEFINE_SPLIT(split_in_list, const Records*, load_key)

// Merges the runs [left, right) and [right, end), among which the work-item's block lies.
INLINE void merge_runs(local Tile* tile, uint left, uint right, uint end) {
  uint taken = blocked(0) - left;
  uint a = left + split_in_tile(tile, left, right, end, taken);
  uint b = right + taken - (a - left);
  Key key_a = tile_key(tile, a);
  Key key_b = tile_key(tile, min(b, TILE - 1));
  Record items[ITEMS];
  EACH_ITEM(i) {
    bool from_left = b == end || (a < right && key_a <= key_b);
    uint slot = from_left ? a++ : b++;
    items[i].key = from_left ? key_a : key_b;
    items[i].value = get(tile, padded(slot)).value;
    Key next = tile_key(tile, min(slot + 1, TILE - 1));
    key_a = from_left ? next : key_a;
    key_b = from_left ? key_b : next;
  }
  local_barrier();
  put_blocked(tile, items);
}

// Sorts each aligned run of 2^bits slots.
INLINE void merge_sort(local Tile* tile, uint bits) {
  // Registers cannot be indexed as a merge must, so the shortest runs come from exchanges.
  uint last = (1u << bits) - 1;
  Record items[ITEMS];
  get_blocked(tile, items);
  EACH_ITEM(round) {
    UNROLLED for (uint i = round % 2; i + 1 < ITEMS; i += 2) {
      if (i % 2 == 0 ? last != 0 : (i & last) != last) {
        order_pair(items + i, items + i + 1);
      }
    }
  }
  put_blocked(tile, items);
  for (uint run = ITEMS; run <= last; run *= 2) {
    uint left = blocked(0) & ~(2 * run - 1);
    merge_runs(tile, left, left + run, left + 2 * run);
  }
}
