// Finds the values at even ranks, for Selector.java. It starts from a survey whose counts have been
// scanned. The slots around each rank become a row of keys, the host has the rows sorted, and each
// rank then picks its value there. Work-item (q, k) takes rank k of query q.

// The slots that hold a rank and the keys in reach after it.
typedef struct {
  uint total;  // The feature's keys.
  uint rank;
  uint first_slot;
  uint last_slot;
  uint from;  // The rank of the first key of those slots.
  uint to;
} Window;

// Read by SelectPass.java. The next value is unknown if its end is no greater.
typedef struct {
  long key;
  long next_key;
  uint start;
  uint end;
  uint next_end;
  uint total;
} Pick;

#define RANK_PARAMETERS \
  global const Query *queries, global const uint *scanned, global const uint *reaches, uint ranks

// The scan ran over all features, so its numbers count from the first of each and may wrap around.
INLINE uint slot_at(global const uint* starts, uint slots, uint rank) {
  uint slot = 0;
  for (uint left = slots; left > 1; left -= left / 2) {
    slot += starts[slot + left / 2] - starts[0] <= rank ? left / 2 : 0;
  }
  return slot;
}

INLINE Window window_of(RANK_PARAMETERS, uint k) {
  global const Query* query = queries + get_group_id(0);
  global const uint* starts = scanned + query->counts_at;
  uint slots = query->slots;
  Window window;
  window.total = starts[slots] - starts[0];
  window.rank = (ulong)k * window.total / ranks;
  uint last = min(window.rank + reaches[get_group_id(0)], window.total - 1);
  window.first_slot = slot_at(starts, slots, window.rank);
  window.last_slot = slot_at(starts, slots, last);
  window.from = starts[window.first_slot] - starts[0];
  window.to = starts[window.last_slot + 1] - starts[0];
  return window;
}

INLINE uint own_rank(void) { return get_group_id(1) * GROUP + get_local_id(0); }

// Gives each rank the slots of its window that no earlier one has. A slot's owner counts from 1.
KERNEL void aim(RANK_PARAMETERS, global uint* owners, global uint* sizes) {
  uint k = own_rank();
  if (k >= ranks) {
    return;
  }
  Window window = window_of(queries, scanned, reaches, ranks, k);
  if (k > 0) {
    Window before = window_of(queries, scanned, reaches, ranks, k - 1);
    window.first_slot = max(window.first_slot, before.last_slot + 1);
    window.from = max(window.from, before.to);
  }
  sizes[get_group_id(0) * ranks + k] = window.to - window.from;
  for (uint slot = window.first_slot; slot <= window.last_slot; slot++) {
    owners[queries[get_group_id(0)].counts_at + slot] = k + 1;
  }
}

// Appends the keys of the slots that have an owner, as its answers say, to their owners' rows.
KERNEL void collect(ROUND_PARAMETERS, uint ranks, global const uint* pointers, global uint* filled,
                    global Key* out) {
  global const Query* query = queries + get_group_id(0);
  global const Column* column = columns + query->feature;
  uint start = get_group_id(1) * part_rows;
  uint end = min(start + part_rows, (uint)column->rows);
  for (uint slot = get_local_id(0); slot < (uint)query->slots; slot += GROUP) {
    scratch[slot] = answers[query->counts_at + slot];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  pointers += get_group_id(0) * ranks;
  filled += get_group_id(0) * ranks;
  for (uint row = start + get_local_id(0); row < end; row += GROUP * ITEMS) {
    Key keys[ITEMS];
    uint owners[ITEMS];
    uint places[ITEMS];
    uint present = load_keys(data, column, row, GROUP, end, keys);
    find_slots(query, keys, owners);
    EACH_ITEM(i) owners[i] = present >> i & 1 ? scratch[owners[i]] : 0;
    // The atomics are all under way before the first is needed.
    EACH_ITEM(i) places[i] = owners[i] > 0 ? atomic_inc(filled + owners[i] - 1) : 0;
    EACH_ITEM(i) {
      // Only input that has changed since the survey can overfill a row.
      if (owners[i] > 0 && pointers[owners[i] - 1] + places[i] < pointers[owners[i]]) {
        out[pointers[owners[i] - 1] + places[i]] = keys[i];
      }
    }
  }
}

// Returns the first of the sorted keys from low up to high that exceeds a key, or else equals it.
INLINE uint bound(global const Key* keys, uint low, uint high, Key key, bool past_equal) {
  while (low < high) {
    uint middle = low + (high - low) / 2;
    bool before = keys[middle] < key || (past_equal && keys[middle] == key);
    low = before ? middle + 1 : low;
    high = before ? high : middle;
  }
  return low;
}

KERNEL void pick(RANK_PARAMETERS, global const uint* pointers, global const Key* sorted,
                 global Pick* picks) {
  uint k = own_rank();
  if (k >= ranks) {
    return;
  }
  Window window = window_of(queries, scanned, reaches, ranks, k);
  uint row = get_group_id(0) * ranks + k;
  // A window's keys lie together, and end where its rank's row does.
  uint size = window.to - window.from;
  global const Key* keys = sorted + (pointers[row + 1] - size);
  Pick pick = {0, 0, 0, 0, 0, window.total};
  if (size > 0) {
    uint at = window.rank - window.from;
    uint end = bound(keys, at + 1, size, keys[at], true);
    pick.key = keys[at];
    pick.next_key = keys[min(end, size - 1)];
    pick.start = window.from + bound(keys, 0, at, pick.key, false);
    pick.end = window.from + end;
    pick.next_end = window.from + bound(keys, end, size, pick.next_key, true);
  }
  picks[row] = pick;
}
