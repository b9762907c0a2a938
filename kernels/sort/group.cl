// Scan, reduce and broadcast within a sub-group or a work-group. Every work-item of the work-group
// must make each call. A call leaves its scratch memory ready for the next.
// Options: KEY_BYTES, if keys are to be reduced.

#if KEY_BYTES == 8
typedef ulong Number;
#else
typedef uint Number;
#endif

// In the order of DeviceScan.Operation.
enum { SUM, MINIMUM, MAXIMUM };

INLINE Number combine(uint operation, Number a, Number b) {
  return operation == SUM ? a + b : operation == MINIMUM ? min(a, b) : max(a, b);
}

#if SUB_GROUPS

typedef struct {
  Number totals[GROUP];
} GroupScratch;

INLINE uint lanes(void) { return min((uint)get_max_sub_group_size(), (uint)GROUP); }

INLINE Number lane_scan(uint operation, Number number, local GroupScratch* scratch) {
  return operation == SUM       ? sub_group_scan_inclusive_add(number)
         : operation == MINIMUM ? sub_group_scan_inclusive_min(number)
                                : sub_group_scan_inclusive_max(number);
}

INLINE Number lane_broadcast(Number number, uint lane, local GroupScratch* scratch) {
  return sub_group_broadcast(number, lane);
}

#else

// Without the device's sub-groups, runs of LANES work-items stand for them and meet at barriers.
#define LANES 16

typedef struct {
  Number numbers[GROUP / LANES][LANES + 1];  // The odd length avoids bank conflicts.
  Number totals[GROUP / LANES];
} GroupScratch;

INLINE uint lanes(void) { return LANES; }

// The inclusive scan within each sub-group.
INLINE Number lane_scan(uint operation, Number number, local GroupScratch* scratch) {
  local Number* mine = &scratch->numbers[work_item() / LANES][work_item() % LANES];
  *mine = number;
  local_barrier();
  if (work_item() < GROUP / LANES) {
    local Number* run = scratch->numbers[work_item()];
    Number so_far = run[0];
    UNROLLED for (uint lane = 1; lane < LANES; lane++) {
      so_far = combine(operation, so_far, run[lane]);
      run[lane] = so_far;
    }
  }
  local_barrier();
  return *mine;
}

// The number that one lane of each sub-group holds.
INLINE Number lane_broadcast(Number number, uint lane, local GroupScratch* scratch) {
  local Number* shared = &scratch->totals[work_item() / LANES];
  if (work_item() % LANES == lane) {
    *shared = number;
  }
  local_barrier();
  number = *shared;
  local_barrier();
  return number;
}

#endif

typedef struct {
  Number inclusive;
  Number total;
} Scan;

INLINE Scan group_scan(uint operation, Number number, local GroupScratch* scratch) {
  uint sub_group = work_item() / lanes();
  Scan scan;
  scan.inclusive = lane_scan(operation, number, scratch);
  if (work_item() % lanes() == lanes() - 1 || work_item() == GROUP - 1) {
    scratch->totals[sub_group] = scan.inclusive;
  }
  local_barrier();
  scan.total = scratch->totals[0];
  for (uint next = 1; next * lanes() < GROUP; next++) {
    if (next == sub_group) {
      scan.inclusive = combine(operation, scan.total, scan.inclusive);
    }
    scan.total = combine(operation, scan.total, scratch->totals[next]);
  }
  local_barrier();
  return scan;
}

INLINE Number group_reduce(uint operation, Number number, local GroupScratch* scratch) {
  return group_scan(operation, number, scratch).total;
}

// The number that one work-item holds.
INLINE Number group_broadcast(Number number, uint holder, local GroupScratch* scratch) {
  if (work_item() == holder) {
    scratch->totals[0] = number;
  }
  local_barrier();
  number = scratch->totals[0];
  local_barrier();
  return number;
}
