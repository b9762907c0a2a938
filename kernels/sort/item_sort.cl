// Sorts that one work-item runs on its own, in global memory.
// Options: QUICK. A caller's ordering comes as ORDERING, an expression that says whether a goes
// before b, and NATIVE, their type.

// Quicksort leaves parts of up to this length to insertion.
#define INSERTION_LENGTH 12

#ifdef ORDERING

// A half is given as a float, as few devices compute with halves.
INLINE NATIVE native_key(const Records* records, Key key) {
  union {
    Stored bits;
    NATIVE number;
  } stored = {decode(records, (Stored)key)};
  if (sizeof(NATIVE) != sizeof(Stored)) {
    return vload_half(0, (half*)&stored.bits);
  }
  return stored.number;
}

INLINE bool precedes(const Records* records, Key first, Key second) {
  NATIVE a = native_key(records, first);
  NATIVE b = native_key(records, second);
  return ORDERING;
}

#else

INLINE bool precedes(const Records* records, Key first, Key second) { return first < second; }

#endif

// A stable sort from one list into the same range of another, or of the same list.
INLINE void insertion_sort(const Records* from, const Records* to, Range range) {
  for (uint next = range.start; next < range.end; next++) {
    Record record = load(from, next);
    uint at = next;
    for (; at > range.start && precedes(to, record.key, load_key(to, at - 1)); at--) {
      store(to, at, load(to, at - 1));
    }
    store(to, at, record);
  }
}

INLINE void exchange(const Records* list, uint first, uint second) {
  Record record = load(list, first);
  store(list, first, load(list, second));
  store(list, second, record);
}

INLINE void order_stored(const Records* list, uint first, uint second) {
  if (precedes(list, load_key(list, second), load_key(list, first))) {
    exchange(list, first, second);
  }
}

// Divides a range around the median of three, and returns where the second part starts. Both scans
// stop at equal keys, which halves a constant range. Their bounds matter only for an ordering that
// contradicts itself: even then, neither part is empty.
INLINE uint partition(const Records* list, Range range) {
  uint low = range.start;
  uint high = range.end - 1;
  uint middle = low + (high - low) / 2;
  order_stored(list, low, middle);
  order_stored(list, middle, high);
  order_stored(list, low, middle);
  Key pivot = load_key(list, middle);
  while (true) {
    do {
      low++;
    } while (low < range.end - 1 && precedes(list, load_key(list, low), pivot));
    do {
      high--;
    } while (high > range.start && precedes(list, pivot, load_key(list, high)));
    if (low >= high) {
      return low;
    }
    exchange(list, low, high);
  }
}

INLINE void quicksort(const Records* list, Range whole) {
  // The longer part waits, so each level of the stack at least halves the range in hand.
  Range waiting[31];
  uint depth = 0;
  waiting[depth++] = whole;
  while (depth > 0) {
    Range range = waiting[--depth];
    while (range.end - range.start > INSERTION_LENGTH) {
      uint split = partition(list, range);
      Range first = {range.start, split};
      Range second = {split, range.end};
      bool first_is_longer = split - range.start > range.end - split;
      waiting[depth++] = first_is_longer ? first : second;
      range = first_is_longer ? second : first;
    }
    insertion_sort(list, list, range);
  }
}

// Sorts `count` ranges of the list from `first` on, one per work-item.
KERNEL void sort_ranges(global const Range* ranges, uint first, uint count, RECORDS(from),
                        RECORDS(to)) {
  OPEN(from);
  OPEN(to);
  if (device_item() >= count) {
    return;
  }
  Range range = ranges[first + device_item()];
  if (QUICK) {
    for (uint at = range.start; at < range.end && from.keys != to.keys; at++) {
      store(&to, at, load(&from, at));
    }
    quicksort(&to, range);
  } else {
    insertion_sort(&from, &to, range);
  }
}
