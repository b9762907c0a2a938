package io.ghist.compute.opencl;

import java.util.function.Consumer;

/** An input's features as columns on the device, in slices of rows. */
interface Columns {
  /** Returns how many slices a pass over these features gets. */
  int sliceCount(int[] features);

  /** Shows each slice in turn to a pass that reads only the given features. */
  void forEach(int[] features, Consumer<Slice> pass);
}
