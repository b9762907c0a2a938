// Reads and writes records. Whatever their type and direction, keys are unsigned and ascending
// between a load and a store, so that the sorts need to know only their size.
// Options: KEY_BYTES (1, 2, 4 or 8), VALUE_BYTES (0, 4 or 8), TRIPLES (whether the key is made of a
// row and a column of 4 bytes each).

#if KEY_BYTES == 1
typedef uchar Stored;
#elif KEY_BYTES == 2
typedef ushort Stored;
#elif KEY_BYTES == 4 || TRIPLES
typedef uint Stored;
#else
typedef ulong Stored;
#endif

#if VALUE_BYTES == 8
typedef ulong Value;
#else
typedef uint Value;
#endif

typedef Number Key;
#define KEY_BITS (8 * sizeof(Key))
#define KEY_MAX (~(Key)0 >> (KEY_BITS - 8 * KEY_BYTES))

// Without values, nothing reads that field and the compiler drops it.
typedef struct {
  Key key;
  Value value;
} Record;

typedef struct {
  global Stored* keys;
  global Value* values;
  global uint* rows;
  Stored flip;           // The bits to invert in every key.
  Stored flip_negative;  // Further bits to invert where the stored key's top bit is set.
} Records;

// A struct of pointers cannot be a kernel's argument. SortKernels.java passes these in its place.
#define RECORDS(name)                                                                \
  global Stored *name##_keys, global Value *name##_values, global uint *name##_rows, \
      ulong name##_flip, ulong name##_flip_negative
#define OPEN(name) \
  const Records name = {name##_keys, name##_values, name##_rows, name##_flip, name##_flip_negative}

INLINE Stored flip_if_negative(const Records* records, Stored bits) {
  return bits >> (8 * sizeof(Stored) - 1) ? bits ^ records->flip_negative : bits;
}

INLINE Stored encode(const Records* records, Stored bits) {
  return flip_if_negative(records, bits) ^ records->flip;
}

INLINE Stored decode(const Records* records, Stored key) {
  return flip_if_negative(records, key ^ records->flip);
}

// Loads a record if it is present, or else padding, which has the largest key. Only the loads are
// conditional, so that a GPU can issue many before it waits for the first.
INLINE Record load_if(const Records* records, uint at, bool present) {
  Stored bits = present ? records->keys[at] : decode(records, (Stored)KEY_MAX);
  Record record = {encode(records, bits), VALUE_BYTES && present ? records->values[at] : 0};
#if TRIPLES
  record.key |= (Key)((present ? records->rows[at] : INT_MAX) ^ 0x80000000u) << 32;
#endif
  return record;
}

INLINE Record load(const Records* records, uint at) { return load_if(records, at, true); }

INLINE Key load_key(const Records* records, uint at) { return encode(records, records->keys[at]); }

INLINE void store(const Records* records, uint at, Record record) {
  records->keys[at] = decode(records, (Stored)record.key);
  if (VALUE_BYTES) {
    records->values[at] = record.value;
  }
#if TRIPLES
  records->rows[at] = (uint)(record.key >> 32) ^ 0x80000000u;
#endif
}

// Loads the work-item's striped share of a range of at most a tile.
INLINE void load_items(const Records* records, Range range, Record* items) {
  EACH_ITEM(i) {
    items[i] = load_if(records, range.start + striped(i), striped(i) < range.end - range.start);
  }
}

// The tile of a whole list that is this work-group's.
INLINE Range own_tile(uint count) {
  Range range = {work_group() * TILE, min(work_group() * TILE + TILE, count)};
  return range;
}

// Puts the smaller key first. Equal keys stay, so padding never displaces a record.
INLINE void order_pair(Record* first, Record* second) {
  Record a = *first;
  Record b = *second;
  first->key = min(a.key, b.key);
  second->key = max(a.key, b.key);
  first->value = b.key < a.key ? b.value : a.value;
  second->value = b.key < a.key ? a.value : b.value;
}
