package io.ghist.compute.cpu;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** A {@link Lookup} by gather and compress instructions. It loads only if the module is there. */
final class VectorLookup extends Lookup {
  private static final VectorSpecies<Integer> LANES = IntVector.SPECIES_512;

  static final Lookup INSTANCE = new VectorLookup();

  /**
   * A call through this is never inlined. Inside a large caller the JIT runs out of its inlining
   * budget, and then makes an object of each vector.
   */
  private final MethodHandle loop;

  private VectorLookup() {
    MethodType type =
        MethodType.methodType(int.class, int[].class, int[].class, int.class, int[].class);
    try {
      loop = MethodHandles.lookup().findStatic(VectorLookup.class, "gather", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("gather", e);
    }
  }

  /** Narrower vectors gather no faster than scalar code does. */
  static Lookup ifFaster() {
    return IntVector.SPECIES_PREFERRED.length() >= LANES.length() ? INSTANCE : SCALAR;
  }

  @Override
  int apply(int[] table, int[] slots, int size, int[] flagged) {
    try {
      return (int) loop.invokeExact(table, slots, size, flagged);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static int gather(int[] table, int[] slots, int size, int[] flagged) {
    IntVector lanes = IntVector.zero(LANES).addIndex(1);
    int whole = LANES.loopBound(size);
    int count = 0;
    for (int i = 0; i < whole; i += LANES.length()) {
      IntVector entries = IntVector.fromArray(LANES, table, 0, slots, i);
      entries.intoArray(slots, i);
      VectorMask<Integer> negative = entries.lt(0);
      lanes.add(i).compress(negative).intoArray(flagged, count);
      count += negative.trueCount();
    }
    return finish(table, slots, whole, size, flagged, count);
  }
}
