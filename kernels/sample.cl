// Answers Query.Sample with the keys of at most part_rows rows, spread over the slice.

KERNEL void sample(ROUND_PARAMETERS) {
  global const Query* query = queries + first_query + get_group_id(0);
  global const Column* column = columns + query->feature;
  uint rows = column->rows;
  uint runs = (min(part_rows, (uint)query->key_capacity) + ITEMS - 1) / ITEMS;
  for (uint run = get_local_id(0); run < runs; run += GROUP) {
    // The golden ratio spreads the runs evenly, and follows no period that the data may have.
    uint first = mul_hi(run * 0x9E3779B9u, rows);
    Key keys[ITEMS];
    ulong weights[ITEMS];
    uint present = load_weighted(data, column, row_weights, first, 1, rows, keys, weights);
    EACH_ITEM(i) {
      if (present >> i & 1) {
        append(query, answers, 0, 0, keys[i], weights[i]);
      }
    }
  }
}
