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

KERNEL void mark(global const SOURCE* source, ulong cells, long dropped, uint words,
                 global uint* masks, global uint* before) {
  EACH_ITEM(i) {
    ulong word = item(i);
    if (word < words) {
      uint mask = 0;
      for (uint bit = 0; bit < 32 && word * 32 + bit < cells; bit++) {
        mask |= (uint)((long)source[word * 32 + bit] != dropped) << bit;
      }
      masks[word] = mask;
      before[word] = popcount(mask);
    }
  }
}

INLINE uint kept_before(ulong cell, global const uint* masks, global const uint* before) {
  return before[cell / 32] + popcount(masks[cell / 32] & ((1u << cell % 32) - 1));
}

// The guide is the table of Codes for dense cells, and the row pointers for others.
KERNEL void compact(global const SOURCE* source, ulong cells, global const uint* masks,
                    global const uint* before, uint features, global const uint* guide,
                    global BIN* bins) {
  // Every load is under way before the first store waits for one.
  uint mask[ITEMS];
  uint place[ITEMS];
  uint code[ITEMS];
  uint feature = FROM_DENSE ? item(0) % features : 0;
  uint step = GROUP % features;
  EACH_ITEM(i) {
    ulong cell = min(item(i), cells - 1);
    mask[i] = masks[cell / 32] << (31 - cell % 32);
    place[i] = before[cell / 32];
    code[i] = source[cell] + (FROM_DENSE ? ((global const Codes*)guide)[feature].offset : 0);
    feature += step - (feature + step < features ? 0 : features);
  }
  EACH_ITEM(i) {
    if (item(i) < cells && mask[i] >> 31) {
      bins[place[i] + popcount(mask[i]) - 1] = code[i];
    }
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
