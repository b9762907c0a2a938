package io.ghist.format;

import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Views the vectors of Arrow's Java library as arrays. */
final class VectorArrays {
  private final DictionaryProvider provider;
  private final Slabs memory;
  private final Job job;
  private final Map<Long, List<ArrowArray>> dictionaries = new HashMap<>();

  VectorArrays(DictionaryProvider provider, Arena arena, Job job) {
    this.provider = provider;
    this.job = job;
    memory = new Slabs(arena);
  }

  /** Returns the vector that holds the data of an extension type, or else the vector itself. */
  static FieldVector storage(ValueVector vector) {
    return vector instanceof ExtensionTypeVector<?> extension
        ? storage(extension.getUnderlyingVector())
        : (FieldVector) vector;
  }

  ArrowArray view(ValueVector source, ArrowKind kind, int rows) {
    FieldVector vector = storage(source);
    if (vector.getValueCount() < rows) {
      throw new GHistException(
          "vector '%s' has %d values in a batch of %d rows"
              .formatted(vector.getName(), vector.getValueCount(), rows));
    }
    List<MemorySegment> buffers = new ArrayList<>();
    for (ArrowBuf buffer : vector.getFieldBuffers()) {
      buffers.add(memory(buffer));
    }
    List<ArrowArray> children = new ArrayList<>();
    for (ArrowKind childKind : kind.children()) {
      FieldVector child = vector.getChildrenFromFields().get(children.size());
      children.add(view(child, childKind, child.getValueCount()));
    }
    List<ArrowArray> dictionary =
        kind instanceof ArrowKind.Coded coded ? dictionary(coded) : List.of();
    // Counting the nulls here would take one thread longer than binning takes sixteen.
    boolean nullable = !buffers.isEmpty();
    return new ArrowArray(
        kind, rows, nullable, buffers, BufferCodec.NONE, children, dictionary, job);
  }

  /** A reader changes its dictionaries in place and does not say when, so each state is copied. */
  private List<ArrowArray> dictionary(ArrowKind.Coded kind) {
    FieldVector vector = provider.lookup(kind.id()).getVector();
    ArrowArray now = view(vector, kind.values(), vector.getValueCount());
    List<ArrowArray> known = dictionaries.get(kind.id());
    if (known == null || !same(known.getFirst(), now)) {
      known = List.of(copy(now));
      dictionaries.put(kind.id(), known);
    }
    return known;
  }

  /** Returns an array that outlives its vector. */
  ArrowArray copy(ArrowArray array) {
    return new ArrowArray(
        array.kind(),
        array.rows(),
        array.nullable(),
        array.buffers().stream()
            .map(each -> memory.allocate(each.byteSize()).copyFrom(each))
            .toList(),
        array.codec(),
        array.children().stream().map(this::copy).toList(),
        array.dictionary(),
        job);
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged dictionary keeps its list.
  private static boolean same(ArrowArray a, ArrowArray b) {
    return a.rows() == b.rows()
        && a.dictionary() == b.dictionary()
        && a.buffers().size() == b.buffers().size()
        && IntStream.range(0, a.buffers().size())
            .allMatch(i -> a.buffers().get(i).mismatch(b.buffers().get(i)) < 0)
        && IntStream.range(0, a.children().size())
            .allMatch(i -> same(a.children().get(i), b.children().get(i)));
  }

  @SuppressWarnings("restricted")
  private static MemorySegment memory(ArrowBuf buffer) {
    return MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity());
  }
}
