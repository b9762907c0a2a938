// A tile of records in local memory. Addresses are slots that have gone through padded().

typedef struct {
  Key keys[PADDED_TILE];
  Value values[VALUE_BYTES ? PADDED_TILE : 1];
} Tile;

INLINE Record get(local const Tile* tile, uint address) {
  Record record = {tile->keys[address], VALUE_BYTES ? tile->values[address] : 0};
  return record;
}

INLINE void put(local Tile* tile, uint address, Record record) {
  tile->keys[address] = record.key;
  if (VALUE_BYTES) {
    tile->values[address] = record.value;
  }
}

INLINE void get_blocked(local const Tile* tile, Record* items) {
  EACH_ITEM(i) items[i] = get(tile, padded_blocked(i));
}

// The next three end at a barrier, after which every work-item sees the whole tile.

INLINE void put_blocked(local Tile* tile, const Record* items) {
  EACH_ITEM(i) put(tile, padded_blocked(i), items[i]);
  local_barrier();
}

INLINE void put_striped(local Tile* tile, const Record* items) {
  EACH_ITEM(i) put(tile, padded_striped(i), items[i]);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // Others may overwrite what was loaded.
}

INLINE void load_tile(local Tile* tile, const Records* records, Range range) {
  Record items[ITEMS];
  load_items(records, range, items);
  put_striped(tile, items);
}

INLINE void store_tile(local const Tile* tile, const Records* records, Range range) {
  EACH_ITEM(i) {
    if (striped(i) < range.end - range.start) {
      store(records, range.start + striped(i), get(tile, padded_striped(i)));
    }
  }
}
