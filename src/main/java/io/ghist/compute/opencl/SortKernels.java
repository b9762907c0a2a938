package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jocl.CL;

/**
 * The programs of {@code kernels/sort} for one size of record and tile.
 *
 * @param itemBits log2 of the records per work-item
 * @param options what every program is built with, beside its geometry
 */
record SortKernels(
    Context context, SubGroups subGroups, int groupSize, int itemBits, String options) {
  /** Every program starts with these. */
  private static final List<String> BASE = List.of("geometry", "group", "records", "tile");

  /** Local memory per work-item beside the tile, for the hungriest kernels' counters and scan. */
  private static final int SCRATCH_BYTES = 34;

  /** The portable sub-groups have this many work-items. */
  private static final int MIN_GROUP_SIZE = 16;

  /** A built program's kernels. */
  record Program(Context context, Kernels.Program source) {
    /** Queues work-groups. Arguments may also be Records, Booleans and Lists of arguments. */
    void launch(String kernel, long groups, Object... arguments) {
      if (groups > 0) {
        List<Object> flat = new ArrayList<>();
        flatten(List.of(arguments), flat);
        context.kernels().launch(source, kernel, Math.toIntExact(groups), 1, flat.toArray());
      }
    }

    /** Queues a work-item for each of {@code count} things. */
    void launchItems(String kernel, long count, Object... arguments) {
      launch(kernel, Math.ceilDiv(count, source.groupSize()), arguments);
    }

    /**
     * The same for a kernel whose last argument, added here, is where it reports bad input.
     *
     * @return the last bad thing, or -1, after waiting for the device
     */
    int launchChecked(String kernel, int count, Object... arguments) {
      try (Temporaries memory = new Temporaries(context)) {
        ClBuffer lastBad = memory.zeros(1, Integer.BYTES);
        launchItems(kernel, count, List.of(arguments), lastBad);
        return lastBad.readInt(0) - 1;
      }
    }

    private static void flatten(List<?> arguments, List<Object> flat) {
      for (Object argument : arguments) {
        switch (argument) {
          case Records records -> flat.addAll(records.arguments());
          case List<?> list -> flatten(list, flat);
          case Boolean flag -> flat.add(flag ? 1 : 0);
          default -> flat.add(argument);
        }
      }
    }
  }

  /** Returns the kernels for 32-bit numbers that are no records. */
  static SortKernels forNumbers(Context context, SubGroups subGroups) {
    return fitting(context, subGroups, Integer.BYTES, 0, /* triples= */ false);
  }

  /** Returns the kernels with the largest work-groups whose tile fits local memory. */
  static SortKernels fitting(
      Context context, SubGroups subGroups, int keyBytes, int valueBytes, boolean triples) {
    int localKeyBytes = Math.max(keyBytes, Integer.BYTES);
    int paddedItems = (1 << SortTuning.ITEM_BITS) + 1;
    int itemBytes = paddedItems * (localKeyBytes + valueBytes) + localKeyBytes + SCRATCH_BYTES;
    int fits = Integer.highestOneBit(context.localBytes() / itemBytes);
    String options =
        define("KEY_BYTES", keyBytes)
            + define("VALUE_BYTES", valueBytes)
            + define("TRIPLES", triples);
    int largest = Math.min(context.groupSize(), SortTuning.MAX_GROUP_SIZE);
    int groupSize = Math.max(MIN_GROUP_SIZE, Math.min(fits, largest));
    return new SortKernels(context, subGroups, groupSize, SortTuning.ITEM_BITS, options);
  }

  static String define(String name, int value) {
    return " -D " + name + "=" + value;
  }

  static String define(String name, boolean value) {
    return define(name, value ? 1 : 0);
  }

  SortKernels withItemBits(int bits) {
    return new SortKernels(context, subGroups, groupSize, bits, options);
  }

  int tileBits() {
    return Integer.numberOfTrailingZeros(groupSize) + itemBits;
  }

  int tile() {
    return 1 << tileBits();
  }

  int tilesFor(long count) {
    return (int) Math.ceilDiv(count, tile());
  }

  /** Names a program by its further options and its files, without folder and extension. */
  Program program(String moreOptions, String... files) {
    return programAfter("", moreOptions, files);
  }

  /** The same with source text before the files. */
  Program programAfter(String preamble, String moreOptions, String... files) {
    List<String> paths =
        Stream.concat(BASE.stream(), Stream.of(files)).map(name -> "sort/" + name + ".cl").toList();
    String geometry =
        define("ITEM_BITS", itemBits)
            + define("TILE_BITS", tileBits())
            + define("UNROLL", context.device().isGpu())
            + define("SUB_GROUPS", subGroups.isNative());
    return new Program(
        context,
        new Kernels.Program(
            paths, geometry + options + moreOptions, groupSize, subGroups.standard(), preamble));
  }

  /** Runs work that launches kernels during a turn on the device. */
  void inTurn(Runnable work) {
    context.beginTurn();
    try {
      work.run();
    } finally {
      context.endTurn();
    }
  }

  /** Queues a copy from the start of one buffer to the start of another. */
  void copy(ClBuffer from, ClBuffer to, long bytes) {
    if (bytes > 0) {
      context
          .calls()
          .run(
              "clEnqueueCopyBuffer",
              () ->
                  CL.clEnqueueCopyBuffer(
                      context.queue(), from.handle(), to.handle(), 0, 0, bytes, 0, null, null));
    }
  }
}
