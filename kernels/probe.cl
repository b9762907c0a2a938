// Answers Query.Probe: counts or gathers the few keys that lie in its ranges. A table in local
// memory, from each slot of the grid to its first range, turns the other keys away.

typedef struct {
  long low;
  long high;
  int shift;  // Negative to gather.
  uint offset;
} Range;

#define NO_RANGE USHRT_MAX

// Fills the table. A range too late for 16 bits is searched for from the last that fits.
INLINE void index_ranges(global const Query* query, global const Range* ranges, bool needed,
                         local ushort* first_range) {
  for (uint slot = get_local_id(0); needed && slot < (uint)query->slots; slot += GROUP) {
    first_range[slot] = NO_RANGE;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint r = get_local_id(0); needed && r < (uint)query->lists; r += GROUP) {
    Key keys[ITEMS];
    uint slots[ITEMS];
    EACH_ITEM(i) keys[i] = ranges[i == 0 && r > 0 ? r - 1 : r].low;
    find_slots(query, keys, slots);
    if (r == 0 || slots[0] != slots[1]) {
      first_range[slots[1]] = min(r, (uint)NO_RANGE - 1);
    }
  }
}

// Returns the last range from `first` on that starts at or before the key, or else `first`.
INLINE uint find_range(global const Range* ranges, uint first, uint count, Key key) {
  uint found = first;
  uint step = 1;
  for (; found + step < count && (Key)ranges[found + step].low <= key; step *= 2) {
    found += step;
  }
  for (step /= 2; step > 0; step /= 2) {
    found += found + step < count && (Key)ranges[found + step].low <= key ? step : 0;
  }
  return found;
}

KERNEL void probe(ROUND_PARAMETERS) {
  global const Query* query = queries + first_query + get_group_id(0);
  global const Column* column = columns + query->feature;
  global const Range* ranges =
      (global const Range*)((global const long*)queries + query->ranges_at);
  uint start = get_group_id(1) * part_rows;
  uint end = min(start + part_rows, (uint)column->rows);
  // Past the end of a shorter column there is nothing to do, and so nothing to set up.
  uint range_count = query->lists;
  uint table_words = ((uint)query->slots + 1) / 2;
  local ushort* first_range = (local ushort*)scratch;
  Tally tally = open_tally(query, answers, scratch + table_words,
                           start < end ? scratch_words - table_words : 0);
  index_ranges(query, ranges, start < end, first_range);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint row = start + get_local_id(0); row < end; row += GROUP * ITEMS) {
    Key keys[ITEMS];
    ulong weights[ITEMS];
    uint firsts[ITEMS];
    uint hits = load_weighted(data, column, row_weights, row, GROUP, end, keys, weights);
    find_slots(query, keys, firsts);
    EACH_ITEM(i) {
      firsts[i] = first_range[firsts[i]];
      hits &= ~((uint)(firsts[i] == NO_RANGE) << i);
    }
    // Work-items run in lockstep, so each takes its own next hit rather than all waiting on item i.
    for (; hits != 0; hits &= hits - 1) {
      uint lowest = hits & -hits;
      Key key = 0;
      ulong weight = 0;
      uint r = 0;
      EACH_ITEM(i) {
        key = lowest >> i & 1 ? keys[i] : key;
        weight = lowest >> i & 1 ? weights[i] : weight;
        r = lowest >> i & 1 ? firsts[i] : r;
      }
      r = find_range(ranges, r, range_count, key);
      Range range = ranges[r];
      if (key < (Key)range.low || key > (Key)range.high) {
        continue;
      }
      if (range.shift < 0) {
        append(query, answers, r, range.offset, key, weight);
      } else {
        uint step = (uint)(key >> range.shift) - (uint)((Key)range.low >> range.shift);
        add_key(&tally, range.offset + step, key, weight);
      }
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  close_tally(&tally);
}
