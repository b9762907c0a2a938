// Cuts long rows into tiles, finds each row's range of keys, and retires the rows that are in
// order.

INLINE Survey join_surveys(Key low, Key high, bool descends, local GroupScratch* scratch) {
  Survey survey;
  survey.low = group_reduce(MINIMUM, low, scratch);
  survey.high = group_reduce(MAXIMUM, high, scratch);
  survey.descends = group_reduce(MAXIMUM, descends, scratch);
  return survey;
}

// A work-group per row.
KERNEL void cut_rows(LONG_ROWS, global const Range* ranges, uint first, global uint* tiles_taken) {
  local GroupScratch scratch;
  Range range = ranges[first + work_group()];
  uint count = tiles_for(range.end - range.start);
  uint first_tile = 0;
  if (work_item() == 0) {
    first_tile = atomic_add(tiles_taken, count);
    rows[work_group()].range = range;
    rows[work_group()].first_tile = first_tile;
  }
  first_tile = group_broadcast(first_tile, 0, &scratch);
  for (uint t = work_item(); t < count; t += GROUP) {
    Range tile = {range.start + t * TILE, min(range.start + t * TILE + TILE, range.end)};
    tiles[first_tile + t] = tile;
    owners[first_tile + t] = work_group();
  }
}

// A work-group per tile.
KERNEL void survey_tiles(LONG_ROWS, RECORDS(list), global Survey* surveys) {
  OPEN(list);
  local GroupScratch scratch;
  uint start = tiles[work_group()].start;
  uint last = rows[owners[work_group()]].range.end - 1;
  Key low = KEY_MAX;
  Key high = 0;
  bool descends = false;
  EACH_ITEM(i) {
    Key key = load_key(&list, min(start + striped(i), last));
    low = min(low, key);
    high = max(high, key);
    descends |= load_key(&list, min(start + striped(i) + 1, last)) < key;
  }
  Survey survey = join_surveys(low, high, descends, &scratch);
  if (work_item() == 0) {
    surveys[work_group()] = survey;
  }
}

// A work-group per row.
KERNEL void survey_rows(LONG_ROWS, global const Survey* surveys) {
  local GroupScratch scratch;
  global LongRow* row = rows + work_group();
  uint count = tiles_for(row->range.end - row->range.start);
  surveys += row->first_tile;
  Key low = KEY_MAX;
  Key high = 0;
  bool descends = false;
  for (uint t = work_item(); t < count; t += GROUP) {
    low = min(low, (Key)surveys[t].low);
    high = max(high, (Key)surveys[t].high);
    descends |= surveys[t].descends != 0;
  }
  Survey survey = join_surveys(low, high, descends, &scratch);
  if (work_item() == 0) {
    row->survey = survey;
  }
}

// A work-group per tile. Rows in order go straight to where the result belongs.
KERNEL void retire_ordered(LONG_ROWS, RECORDS(from), RECORDS(result)) {
  OPEN(from);
  OPEN(result);
  Range range = tiles[work_group()];
  bool ordered = !rows[owners[work_group()]].survey.descends;
  if (ordered && from.keys != result.keys) {
    for (uint at = range.start + work_item(); at < range.end; at += GROUP) {
      store(&result, at, load(&from, at));
    }
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (ordered && work_item() == 0) {
    tiles[work_group()].end = range.start;
  }
}
