// The first half of the row merge sort: each entry's column index becomes its global bin, and the
// bin counts a hit. `hit_counts` and `last_bad_entry`, which holds an entry's number plus one,
// start as zeros.

// A float's two zeros are one number to a cut, though a sort tells them apart.
INLINE Key load_number(const Records* list, uint at) {
  Stored bits = list->keys[at];
  return encode(list, list->flip_negative != 0 && (bits & list->flip_negative) == 0 ? 0 : bits);
}

KERNEL void bin_entries(global uint* columns, RECORDS(values), uint count,
                        global const uint* cut_pointers, uint features, RECORDS(cuts),
                        uint cut_count, global uint* hit_counts, global uint* last_bad_entry) {
  OPEN(values);
  OPEN(cuts);
  if (device_item() >= count) {
    return;
  }
  uint column = columns[device_item()];
  if (column >= features || cut_pointers[column] > cut_pointers[column + 1] ||
      cut_pointers[column + 1] > cut_count) {
    atomic_max(last_bad_entry, device_item() + 1);
    return;
  }
  Key value = load_number(&values, device_item());
  uint low = cut_pointers[column];
  uint high = cut_pointers[column + 1];
  while (low < high) {
    uint middle = (low + high) / 2;
    if (load_number(&cuts, middle) <= value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  // Each earlier feature has one more bin than it has cuts.
  uint bin = low + column;
  columns[device_item()] = bin;
  atomic_inc(hit_counts + bin);
}
