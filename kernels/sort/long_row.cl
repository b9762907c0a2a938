// How rows longer than a tile are described. LongRows.java knows the sizes of these structs.

typedef struct {
  ulong low;  // The smallest and the largest key.
  ulong high;
  ulong descends;  // Whether any key is smaller than the one before it.
} Survey;

typedef struct {
  Survey survey;
  Range range;
  uint first_tile;
  uint scale;  // For the uniform bucket map.
} LongRow;

// The rows, the tiles into which they are cut, and each tile's row. A tile that is empty belongs to
// a row that is done.
#define LONG_ROWS global LongRow *rows, global Range *tiles, global uint *owners
