// Bins a dense slice: a binary search per entry, and atomic hit counts.
// Options: BIN (uchar, ushort or uint), LANES, LOCAL_CUTS (0 or 1).
//
// Work-group (g, p) takes feature group g in part p of the rows. Teams of LANES work-items read
// strips of one column each and put the bins in a tile in local memory, which then leaves as rows.
// With LOCAL_CUTS the cuts and hit counts of the group's features stay in local memory too.

#define STRIP (LANES * ITEMS)

// Returns the levels of a full binary tree that holds the cuts.
INLINE uint depth_for(uint cut_count) { return 32 - clz(cut_count); }

// Lays the cuts out level by level, the root at 1. The top five levels then fall in distinct banks
// of local memory, where the same steps through a sorted array would all meet in one.
INLINE void plant_tree(global const Key* cuts, uint cut_count, local Key* tree) {
  uint depth = depth_for(cut_count);
  for (uint node = get_local_id(0) + 1; node < 1u << depth; node += GROUP) {
    uint level = 31 - clz(node);
    uint sorted = ((2 * (node - (1u << level)) + 1) << (depth - level - 1)) - 1;
    tree[node] = sorted < cut_count ? cuts[sorted] : KEY_MAX;
  }
}

INLINE void search_tree(local const Key* tree, uint cut_count, const Key* keys, uint* bins) {
  uint depth = depth_for(cut_count);
  EACH_ITEM(i) bins[i] = 1;
  for (uint level = 0; level < depth; level++) {
    EACH_ITEM(i) bins[i] = 2 * bins[i] + (tree[bins[i]] <= keys[i]);
  }
  EACH_ITEM(i) bins[i] = min(bins[i] - (1u << depth), cut_count);
}

INLINE void search_sorted(global const Key* cuts, uint cut_count, const Key* keys, uint* bins) {
  EACH_ITEM(i) bins[i] = 0;
  for (uint step = (1u << depth_for(cut_count)) / 2; step > 0; step /= 2) {
    EACH_ITEM(i) {
      uint next = min(bins[i] + step, cut_count);
      bins[i] = cuts[next - 1] <= keys[i] ? next : bins[i];
    }
  }
}

// Copies `count` units of `type` from each row of the tile, neighbouring work-items side by side.
#define COPY_ROWS(type, count)                                                             \
  for (uint i = get_local_id(0), log = 32 - clz((count)-1); i < rows << log; i += GROUP) { \
    uint row = i >> log;                                                                   \
    uint unit = i - (row << log);                                                          \
    if (unit < (count)) {                                                                  \
      ((global type*)(target + row * row_bytes))[unit] =                                   \
          ((local type*)(tile + row * words))[unit];                                       \
    }                                                                                      \
  }

INLINE void store_tile(local uint* tile, uint words, uint rows, uint bytes, global uchar* out,
                       ulong at, ulong row_bytes) {
  global uchar* target = out + at;
  if ((at | row_bytes | bytes) % 4 == 0) {
    COPY_ROWS(uint, bytes / 4)
  } else if ((at | row_bytes | bytes) % 2 == 0) {
    COPY_ROWS(ushort, bytes / 2)
  } else {
    COPY_ROWS(uchar, bytes)
  }
}

// Feature f has the cuts from cut_starts[f] on, and its hit counts and labels from cut_starts[f] +
// f on. Row first_row goes to byte out_at of out. A tile row has tile_words words, an odd number so
// that the rows of a strip fall in distinct banks.
KERNEL void bin(global const uchar* data, global const Column* columns, uint first_row,
                uint end_row, uint part_rows, global const long* cut_starts, global const Key* cuts,
                uint features, global uchar* out, ulong out_at, global uint* hits,
                global const int* labels, uint flags, uint group_features, uint tree_size,
                uint tile_rows, uint tile_words, local Key* trees, local uint* near_hits,
                local uint* tile) {
  uint first = get_group_id(0) * group_features;
  uint count = min(group_features, features - first);
  cut_starts += first;
  if (LOCAL_CUTS) {
    for (uint f = 0; f < count; f++) {
      plant_tree(cuts + cut_starts[f], cut_starts[f + 1] - cut_starts[f], trees + f * tree_size);
    }
    for (uint i = get_local_id(0); i < count * tree_size; i += GROUP) {
      near_hits[i] = 0;
    }
  }

  uint start = first_row + get_group_id(1) * part_rows;
  uint end = min(start + part_rows, end_row);
  ulong row_bytes = features * (ulong)sizeof(BIN);
  for (uint top = start; top < end; top += tile_rows) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint unit = get_local_id(0) / LANES; unit < count * (tile_rows / STRIP);
         unit += GROUP / LANES) {
      uint f = unit % count;
      uint row = unit / count * STRIP + get_local_id(0) % LANES;
      uint cut_count = cut_starts[f + 1] - cut_starts[f];
      Key keys[ITEMS];
      uint bins[ITEMS];
      uint present = load_keys(data, columns + first + f, top + row, LANES, end, keys);
      if (LOCAL_CUTS) {
        search_tree(trees + f * tree_size, cut_count, keys, bins);
      } else {
        search_sorted(cuts + cut_starts[f], cut_count, keys, bins);
      }
      EACH_ITEM(i) {
        bool hit = present >> i & 1;
        uint stored = flags & LABELLING ? labels[cut_starts[f] + first + f + bins[i]] : bins[i];
        ((local BIN*)(tile + (row + i * LANES) * tile_words))[f] = hit ? stored : (BIN)-1;
        if (hit && (flags & COUNTING) && LOCAL_CUTS) {
          atomic_inc(near_hits + f * tree_size + bins[i]);
        } else if (hit && (flags & COUNTING)) {
          atomic_inc(hits + cut_starts[f] + first + f + bins[i]);
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong at = out_at + (top - first_row) * row_bytes + first * (ulong)sizeof(BIN);
    store_tile(tile, tile_words, min(tile_rows, end - top), count * sizeof(BIN), out, at,
               row_bytes);
  }

  for (uint i = get_local_id(0); LOCAL_CUTS && i < count * tree_size; i += GROUP) {
    uint f = i / tree_size;
    if (near_hits[i] != 0) {
      atomic_add(hits + cut_starts[f] + first + f + i % tree_size, near_hits[i]);
    }
  }
}
