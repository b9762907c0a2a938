package io.ghist.spark;

import io.ghist.parts.Block;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** The rows of a partition that wait for their bins. */
interface Window {
  /**
   * Moves on to the next rows, and returns them as blocks that are valid until the next call. There
   * are none at the end.
   */
  List<Block> advance(Cells cells);

  /** Returns one of the rows, which is valid until the next call. */
  InternalRow get(int row);
}
