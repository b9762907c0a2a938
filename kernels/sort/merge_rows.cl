// One pass of the merge sort of long rows: sorted runs of `run` records become runs of twice that.
// Each work-group makes one tile of the output.

KERNEL void merge_tiles(LONG_ROWS, RECORDS(from), RECORDS(to), uint run) {
  OPEN(from);
  OPEN(to);
  local Tile tile;
  local uint splits[2];
  Range range = tiles[work_group()];
  if (range.start == range.end) {
    return;
  }
  Range row = rows[owners[work_group()]].range;
  uint left = row.start + ((range.start - row.start) & ~(2 * run - 1));
  uint right = left + min(run, row.end - left);
  uint end = right + min(run, row.end - right);
  if (work_item() < 2) {
    uint taken = (work_item() == 0 ? range.start : range.end) - left;
    splits[work_item()] = split_in_list(&from, left, right, end, taken);
  }
  local_barrier();

  uint from_left = splits[1] - splits[0];
  uint first_left = left + splits[0];
  uint first_right = right + (range.start - left) - splits[0];
  Record items[ITEMS];
  EACH_ITEM(i) {
    uint slot = striped(i);
    uint at = slot < from_left ? first_left + slot : first_right + slot - from_left;
    items[i] = load_if(&from, at, slot < range.end - range.start);
  }
  put_striped(&tile, items);
  merge_runs(&tile, 0, from_left, TILE);
  store_tile(&tile, &to, range);
}
