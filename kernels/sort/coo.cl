// Groups COO entries by row with atomic counters, one entry per work-item.

// `counts` and `last_bad_entry`, which holds an entry's number plus one, start as zeros.
KERNEL void count_rows(global const uint* row_indices, uint count, uint rows, global uint* counts,
                       global uint* last_bad_entry) {
  if (device_item() < count) {
    uint row = row_indices[device_item()];
    if (row < rows) {
      atomic_inc(counts + row);
    } else {
      atomic_max(last_bad_entry, device_item() + 1);
    }
  }
}

// Fills each row from its end, which leaves `ends` holding the rows' starts.
KERNEL void scatter_rows(global const uint* row_indices, uint count, global uint* ends,
                         RECORDS(from), RECORDS(to)) {
  OPEN(from);
  OPEN(to);
  if (device_item() < count) {
    Record record = load(&from, device_item());
    store(&to, atomic_dec(ends + row_indices[device_item()]) - 1, record);
  }
}
