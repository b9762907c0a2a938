// Copies whole columns as keys, for sorting. Work-group (c, p) takes part p of wanted column c.
// An entry that no query would see becomes the largest key with weight 0, and counts as absent.

KERNEL void gather(global const uchar* data, global const Column* columns,
                   global const ulong* row_weights, uint part_rows, global const uint* wanted,
                   global const uint* starts, global Key* out_keys, global ulong* out_weights,
                   global uint* absent) {
  global const Column* column = columns + wanted[get_group_id(0)];
  uint out = starts[get_group_id(0)];
  uint start = get_group_id(1) * part_rows;
  uint end = min(start + part_rows, (uint)column->rows);
  uint missed = 0;
  for (uint row = start + get_local_id(0); row < end; row += GROUP * ITEMS) {
    Key keys[ITEMS];
    ulong weights[ITEMS];
    uint present = load_weighted(data, column, row_weights, row, GROUP, end, keys, weights);
    EACH_ITEM(i) {
      bool seen = present >> i & 1;
      if (row + i * GROUP < end) {
        missed += !seen;
        out_keys[out + row + i * GROUP] = seen ? keys[i] : KEY_MAX;
        if (WEIGHTED) {
          out_weights[out + row + i * GROUP] = seen ? weights[i] : 0;
        }
      }
    }
  }
  if (missed != 0) {
    atomic_add(absent + get_group_id(0), missed);
  }
}
