// Answers Query.Survey: counts every key in its slot of the grid.

KERNEL void survey(ROUND_PARAMETERS) {
  global const Query* query = queries + first_query + get_group_id(0);
  global const Column* column = columns + query->feature;
  uint start = get_group_id(1) * part_rows;
  uint end = min(start + part_rows, (uint)column->rows);
  // Past the end of a shorter column there is nothing to do, and so nothing to set up.
  Tally tally = open_tally(query, answers, scratch, start < end ? scratch_words : 0);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint row = start + get_local_id(0); row < end; row += GROUP * ITEMS) {
    Key keys[ITEMS];
    ulong weights[ITEMS];
    uint slots[ITEMS];
    uint present = load_weighted(data, column, row_weights, row, GROUP, end, keys, weights);
    find_slots(query, keys, slots);
    add_keys(&tally, present, slots, keys, weights);
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  close_tally(&tally);
}
