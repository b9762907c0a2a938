// Checks sparse rows, and turns them into columns. Options: VALUE (uint or ulong), WEIGHTED (0 or
// 1).
//
// An index "falls" if it is no larger than the one before. Rows ascend if all falls are at their
// starts, so one kernel counts every fall and another takes those at the starts back.

enum { OUT_OF_RANGE, FALLS, FINDINGS };

// Adds a number from each work-item to a total, with one global atomic.
INLINE void add_up(uint number, local uint* sum, global uint* total) {
  if (get_local_id(0) == 0) {
    *sum = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (number != 0) {
    atomic_add(sum, number);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && *sum != 0) {
    atomic_add(total, *sum);
  }
}

// Counts each index too, after the findings, unless the width is 0.
KERNEL void check_entries(global const uint* indices, uint entries, uint limit, uint width,
                          global uint* findings) {
  local uint sum;
  uint falls = 0;
  EACH_ITEM(i) {
    if (item(i) < entries) {
      uint index = indices[item(i)];
      falls += item(i) > 0 && index <= indices[item(i) - 1];
      if (index >= limit) {
        atomic_or(findings + OUT_OF_RANGE, 1);
      } else if (width != 0) {
        atomic_inc(findings + FINDINGS + index);
      }
    }
  }
  add_up(falls, &sum, findings + FALLS);
}

KERNEL void excuse_row_starts(global const uint* indices, global const uint* pointers, uint rows,
                              global uint* findings) {
  local uint sum;
  uint falls = 0;
  EACH_ITEM(i) {
    if (item(i) < rows) {
      uint start = pointers[item(i)];
      falls += start > 0 && start < pointers[item(i) + 1] && indices[start] <= indices[start - 1];
    }
  }
  add_up(-falls, &sum, findings + FALLS);
}

INLINE uint row_of(uint entry, global const uint* pointers, uint rows) {
  uint row = 0;
  for (uint left = rows; left > 1; left -= left / 2) {
    row += pointers[row + left / 2] <= entry ? left / 2 : 0;
  }
  return row;
}

// Moves each value, and its row's weight, to the cursor of its column.
KERNEL void transpose(global const uint* indices, global const VALUE* values, uint entries,
                      global const uint* pointers, uint rows, global const ulong* row_weights,
                      global uint* cursors, global VALUE* out_values, global ulong* out_weights) {
  uint places[ITEMS];
  EACH_ITEM(i) places[i] = item(i) < entries ? atomic_inc(cursors + indices[item(i)]) : 0;
  EACH_ITEM(i) {
    if (item(i) < entries) {
      out_values[places[i]] = values[item(i)];
      if (WEIGHTED) {
        out_weights[places[i]] = row_weights[row_of(item(i), pointers, rows)];
      }
    }
  }
}
