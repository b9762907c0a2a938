// Writes the layouts of Layout.java from cells in another form.
// Options: SOURCE and BIN (uchar, ushort or uint), FROM_DENSE (0 or 1).
//
// The sparse layout comes from codes or dense bins by dropping some. Each word of the masks marks
// the kept among 32 cells, and `before` holds, once it is scanned, how many were kept before each
// word.

typedef struct {
  uint offset;
  int unstored;
} Codes;

#define JOIN(a, b) a##b
#define VECTOR(type, length) JOIN(type, length)

// Loads ITEMS cells from a multiple of that on, at once unless some lie past the end.
INLINE void load_cells(global const SOURCE* source, ulong first, ulong cells, uint* loaded) {
  if (first + ITEMS <= cells) {
    vstore8(convert_uint8(*(global const VECTOR(SOURCE, 8)*)(source + first)), 0, loaded);
  } else {
    EACH_ITEM(i) loaded[i] = first + i < cells ? source[first + i] : 0;
  }
}

KERNEL void mark(global const SOURCE* source, ulong cells, long dropped, uint words,
                 global uint* masks, global uint* before) {
  EACH_ITEM(i) {
    ulong word = item(i);
    if (word < words) {
      uint mask = 0;
      _Pragma("unroll") for (uint bit = 0; bit < 32; bit += ITEMS) {
        uint loaded[ITEMS];
        load_cells(source, word * 32 + bit, cells, loaded);
        EACH_ITEM(j) mask |= (uint)((long)loaded[j] != dropped) << (bit + j);
      }
      ulong left = cells - min(cells, word * 32);
      mask &= left < 32 ? (1u << left) - 1 : UINT_MAX;
      masks[word] = mask;
      before[word] = popcount(mask);
    }
  }
}

INLINE uint kept_before(ulong cell, global const uint* masks, global const uint* before) {
  return before[cell / 32] + popcount(masks[cell / 32] & ((1u << cell % 32) - 1));
}

// The guide is the table of Codes for dense cells, and the row pointers for others. A work-item
// takes ITEMS neighbours.
KERNEL void compact(global const SOURCE* source, ulong cells, global const uint* masks,
                    global const uint* before, uint features, global const uint* guide,
                    global BIN* bins) {
  ulong first = get_global_id(0) * ITEMS;
  if (first >= cells) {
    return;
  }
  uint loaded[ITEMS];
  load_cells(source, first, cells, loaded);
  uint kept = masks[first / 32] >> first % 32;
  uint place = kept_before(first, masks, before);
  uint feature = FROM_DENSE ? first % features : 0;
  EACH_ITEM(i) {
    if (kept >> i & 1) {
      bins[place++] = loaded[i] + (FROM_DENSE ? ((global const Codes*)guide)[feature].offset : 0);
    }
    feature = feature + 1 < features ? feature + 1 : 0;
  }
}

KERNEL void point(ulong rows, global const uint* masks, global const uint* before, uint features,
                  global const uint* guide, global ulong* pointers) {
  EACH_ITEM(i) {
    ulong row = item(i);
    if (row <= rows) {
      pointers[row] = kept_before(FROM_DENSE ? row * features : guide[row], masks, before);
    }
  }
}

// Writes the dense layout. Each cell looks for its feature's entry in its row.
KERNEL void expand(global const SOURCE* source, global const ulong* pointers, ulong cells,
                   uint features, global const Codes* codes, global BIN* bins) {
  EACH_ITEM(i) {
    ulong cell = item(i);
    if (cell < cells) {
      Codes own = codes[cell % features];
      ulong end = pointers[cell / features + 1];
      ulong low = pointers[cell / features];
      for (ulong high = end; low < high;) {
        ulong middle = (low + high) / 2;
        if (source[middle] < own.offset) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      int bin = own.unstored;
      if (low < end && source[low] < codes[cell % features + 1].offset) {
        int stored = source[low] - own.offset;
        bin = stored == own.unstored ? -1 : stored;
      }
      bins[cell] = (BIN)bin;
    }
  }
}
