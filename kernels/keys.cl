// Reads a column of any type as order-preserving integer keys, as ValueType.java defines them.
// Options: KEY_BITS (32 or 64), GROUP (work-items per group).

#if KEY_BITS == 64
typedef long Key;
typedef ulong KeyBits;
#define KEY_MAX LONG_MAX
#else
typedef int Key;
typedef uint KeyBits;
#define KEY_MAX INT_MAX
#endif

// Rows per work-item and step. Loading them together hides the latency of memory.
#define ITEMS 8
#define EACH_ITEM(i) _Pragma("unroll") for (uint i = 0; i < ITEMS; i++)

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define INLINE static inline __attribute__((always_inline))

enum { SIGNED, UNSIGNED, FLOATING };

// What a kernel that bins does besides: count hits, and store each bin's label in its place.
enum { COUNTING = 1, LABELLING = 2 };

// Written by ColumnTable.java. Offsets count bytes from the start of the slice's buffer.
typedef struct {
  long values;
  long validity;  // Negative if there is no bitmap.
  long bytes;
  long kind;
  long missing_low;
  long missing_high;
  long rows;
  long first_weight;
} Column;

// The bits of a float's magnitude, negated if its sign bit is set.
INLINE Key float_key(KeyBits bits, uint width) {
  Key magnitude = bits & (((KeyBits)1 << (width - 1)) - 1);
  return (bits >> (width - 1)) & 1 ? -magnitude : magnitude;
}

// Loads the rows first, first + stride, ... and returns a bit for each that lies before end and is
// not missing. There must be a row before end.
INLINE uint load_keys(global const uchar* data, global const Column* column, uint first,
                      uint stride, uint end, Key* keys) {
  global const uchar* values = data + column->values;
  uint kind = column->kind;
  uint bytes = column->bytes;
  uint present = 0;
  uint rows[ITEMS];
  EACH_ITEM(i) {
    present |= (uint)(first + i * stride < end) << i;
    rows[i] = min(first + i * stride, end - 1);
  }

  Key infinity = 0x7F800000;
  if (bytes == 4) {
    EACH_ITEM(i) keys[i] = ((global const int*)values)[rows[i]];
#if KEY_BITS == 64
  } else if (bytes == 8) {
    EACH_ITEM(i) keys[i] = ((global const long*)values)[rows[i]];
    infinity = 0x7FF0000000000000L;
#endif
  } else if (bytes == 1) {
    EACH_ITEM(i) keys[i] = ((global const char*)values)[rows[i]];
  } else if (kind == FLOATING) {
    EACH_ITEM(i) keys[i] = as_int(vload_half(rows[i], (global const half*)values));
  } else {
    EACH_ITEM(i) keys[i] = ((global const short*)values)[rows[i]];
  }

  if (kind == FLOATING) {
    uint width = KEY_BITS == 64 && bytes == 8 ? 64 : 32;
    EACH_ITEM(i) {
      keys[i] = float_key(keys[i], width);
      present &= ~((uint)(abs(keys[i]) > (KeyBits)infinity) << i);
    }
  } else if (kind == UNSIGNED && bytes * 8 == KEY_BITS) {
    EACH_ITEM(i) keys[i] ^= ~KEY_MAX;
  } else if (kind == UNSIGNED) {
    EACH_ITEM(i) keys[i] &= ((Key)1 << (bytes * 8)) - 1;
  }

  Key missing_low = column->missing_low;
  Key missing_high = column->missing_high;
  if (missing_low <= missing_high) {
    EACH_ITEM(i) present &= ~((uint)(missing_low <= keys[i] && keys[i] <= missing_high) << i);
  }
  if (column->validity >= 0) {
    global const uchar* validity = data + column->validity;
    EACH_ITEM(i) present &= ~((~validity[rows[i] / 8] >> (rows[i] % 8) & 1u) << i);
  }
  return present;
}
