// A query of Query.java as the kernels see it, and the rows that take part in its answer.
// Options: WEIGHTED (0 or 1), MAX_PIECES. Work-group (q, p) takes part p of the rows for query q.

typedef struct {
  long shift;
  long floor;
  long ceiling;
} Piece;

// Written by QueryLayout.java. Fields named *_at count 32-bit words of the answers, but for
// ranges_at, which counts 64-bit words of the plan.
typedef struct {
  long feature;
  long buckets;
  long tracks_bits;
  long lists;
  long key_capacity;
  long counts_at;
  long sizes_at;
  long keys_at;
  long weights_at;
  long ranges_at;
  long slots;
  long pieces;
  Piece piece[MAX_PIECES];
} Query;

// What every kernel of a round takes. The queries of a launch start at first_query.
#define ROUND_PARAMETERS                                                                   \
  global const uchar *data, global const Column *columns, global const ulong *row_weights, \
      uint part_rows, global const Query *queries, uint first_query, global uint *answers, \
      local uint *scratch, uint scratch_words

// As load_keys, with each row's weight. Rows of weight zero count as missing.
INLINE uint load_weighted(global const uchar* data, global const Column* column,
                          global const ulong* row_weights, uint first, uint stride, uint end,
                          Key* keys, ulong* weights) {
  uint present = load_keys(data, column, first, stride, end, keys);
  EACH_ITEM(i) {
    weights[i] =
        WEIGHTED ? row_weights[column->first_weight + min(first + i * stride, end - 1)] : 1;
    present &= ~((uint)(weights[i] == 0) << i);
  }
  return present;
}

// The map of Grid.java.
INLINE void find_slots(global const Query* query, const Key* keys, uint* slots) {
  EACH_ITEM(i) slots[i] = 0;
  for (uint p = 0; p < (uint)query->pieces; p++) {
    uint shift = query->piece[p].shift;
    Key floor = query->piece[p].floor;
    Key ceiling = query->piece[p].ceiling;
    EACH_ITEM(i) slots[i] += (uint)min(max(keys[i] >> shift, floor), ceiling) - (uint)floor;
  }
}

// Appends a key to the list that starts at the given place.
INLINE void append(global const Query* query, global uint* answers, uint list, uint start, Key key,
                   ulong weight) {
  uint at = start + atomic_inc(answers + query->sizes_at + list);
  if (at < (uint)query->key_capacity) {
    ((global Key*)(answers + query->keys_at))[at] = key;
    if (WEIGHTED) {
      ((global ulong*)(answers + query->weights_at))[at] = weight;
    }
  }
}
