// Lists the rows that need sorting by class. Class c has the lengths over 2^(c - 1), up to 2^c.
// Row r runs from bounds[r * stride] to the next word, which suits row pointers and Ranges alike.

#define CLASSES 32
#define NO_CLASS CLASSES

// Keys per step of the check for order. Loading them together hides the latency of memory.
#define CHECK_STEP 8

// Read by RowClasses.java. It starts as zeros.
typedef struct {
  uint rows[CLASSES];
  uint tiles[CLASSES];  // Only for rows longer than a tile.
  uint listed[CLASSES];
  uint last_bad_row;  // Plus one.
} Census;

INLINE Range row_range(global const uint* bounds, uint stride) {
  size_t at = (size_t)device_item() * stride;
  Range range = {bounds[at], bounds[at + 1]};
  return range;
}

INLINE bool is_ordered(const Records* list, Range range) {
  bool ordered = true;
  for (uint at = range.start; at + 1 < range.end && ordered; at += CHECK_STEP) {
    Key previous = load_key(list, at);
    UNROLLED for (uint i = 1; i <= CHECK_STEP; i++) {
      Key key = load_key(list, min(at + i, range.end - 1));
      ordered &= previous <= key;
      previous = key;
    }
  }
  return ordered;
}

INLINE void clear_classes(local uint* counts) {
  for (uint c = work_item(); c < CLASSES; c += GROUP) {
    counts[c] = 0;
  }
  local_barrier();
}

// Rows in order are left out if they have at most checked_length records.
KERNEL void count_classes(global const uint* bounds, uint stride, uint rows, RECORDS(list),
                          uint records, uint checked_length, global uchar* classes,
                          global Census* census) {
  OPEN(list);
  local uint counts[CLASSES];
  clear_classes(counts);
  if (device_item() < rows) {
    Range range = row_range(bounds, stride);
    uint length = range.end - range.start;
    uint c = NO_CLASS;
    if (range.start > range.end || range.end > records) {
      atomic_max(&census->last_bad_row, device_item() + 1);
    } else if (length > checked_length || !is_ordered(&list, range)) {
      c = bits_for(length);
      atomic_inc(counts + c);
      if (length > TILE) {
        atomic_add(census->tiles + c, tiles_for(length));
      }
    }
    classes[device_item()] = c;
  }
  local_barrier();
  for (uint c = work_item(); c < CLASSES; c += GROUP) {
    if (counts[c] > 0) {
      atomic_add(census->rows + c, counts[c]);
    }
  }
}

KERNEL void list_classes(global const uint* bounds, uint stride, uint rows,
                         global const uchar* classes, global Census* census, global Range* ranges) {
  local uint counts[CLASSES];
  local uint starts[CLASSES];
  clear_classes(counts);
  uint own_class = device_item() < rows ? classes[device_item()] : NO_CLASS;
  uint rank = own_class == NO_CLASS ? 0 : atomic_inc(counts + own_class);
  local_barrier();
  for (uint c = work_item(); c < CLASSES; c += GROUP) {
    if (counts[c] > 0) {
      uint start = atomic_add(census->listed + c, counts[c]);
      for (uint shorter = 0; shorter < c; shorter++) {
        start += census->rows[shorter];
      }
      starts[c] = start;
    }
  }
  local_barrier();
  if (own_class != NO_CLASS) {
    ranges[starts[own_class] + rank] = row_range(bounds, stride);
  }
}
