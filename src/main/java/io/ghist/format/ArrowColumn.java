package io.ghist.format;

import static java.util.Objects.requireNonNullElseGet;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Collects a field's arrays from all batches, and converts them to what a table holds. */
final class ArrowColumn {
  /** Where conversions go, and what messages call the table. */
  record Target(String source, Arena arena, SegmentAllocator memory, Job job) {}

  /** An array and what messages call its file. */
  private record Part(String origin, ArrowArray array) {}

  private final String name;
  private final boolean ignored;
  private final List<Part> parts = new ArrayList<>();
  private ArrowKind kind;
  private @Nullable String problem;
  private boolean compressed;
  private boolean plain = true;

  final List<HostColumn> dense = new ArrayList<>(1);
  final List<Table.Sparse> sparse = new ArrayList<>(0);
  final List<Table.Unreadable> unreadable = new ArrayList<>(0);

  ArrowColumn(String name, ArrowKind kind, boolean ignored) {
    this.name = name;
    this.kind = kind;
    this.ignored = ignored;
  }

  String name() {
    return name;
  }

  ArrowKind kind() {
    return kind;
  }

  boolean isRead() {
    return !ignored && problem == null && !(kind instanceof ArrowKind.Other);
  }

  /** Returns whether converting is too little work to wake a thread for. */
  boolean isQuick() {
    return plain && !compressed;
  }

  void add(String origin, ArrowArray array) {
    parts.add(new Part(origin, array));
    compressed |= array.codec() != BufferCodec.NONE;
    plain &= array.kind() instanceof ArrowKind.Numbers;
  }

  /** Returns whether another file's column can follow this one. */
  boolean accepts(ArrowColumn other) {
    return name.equals(other.name)
        && (ignored
            || isNull()
            || other.isNull()
            || IntegerParts.join(kind.description(), other.kind.description()));
  }

  /** Returns whether the column takes the type of another file's that follows it. */
  boolean yieldsTo(ArrowColumn other) {
    return isNull() || IntegerParts.widens(kind.description(), other.kind.description());
  }

  void addAll(ArrowColumn other) {
    kind = yieldsTo(other) ? other.kind : kind;
    other.parts.forEach(part -> add(part.origin, part.array));
  }

  /** Fills {@link #dense}, {@link #sparse} or {@link #unreadable}. */
  void convert(Target target) {
    if (isRead()) {
      fill(target);
    }
    // Converting may itself have found a problem.
    if (!isRead()) {
      String message =
          problem == null
              ? null
              : target.source + ": " + problem + ", or leave the column out with --ignore";
      unreadable.add(new Table.Unreadable(name, kind.description(), message));
    }
  }

  /** Marks the column as unreadable, for a reason that names it and says what to do. */
  void refuse(String reason) {
    problem = reason;
  }

  private boolean isNull() {
    return kind.decoded() instanceof ArrowKind.Nulls;
  }

  private void fill(Target target) {
    if (kind.decoded() instanceof ArrowKind.Categorical categorical) {
      categories(categorical.ordered(), target);
    } else if (kind instanceof ArrowKind.Maps maps) {
      List<MapColumn.Chunk> chunks =
          each(target, (array, numbers) -> entries(array, maps, numbers));
      String title = "column '" + name + "' of " + target.source;
      MapColumn column = new MapColumn(title, maps.types(), chunks, target.arena, target.job);
      sparse.add(new Table.Sparse(name, column.rows(), column));
    } else {
      numbers(target);
    }
  }

  private void numbers(Target target) {
    List<List<HostColumn.Chunk>> batches =
        each(target, (array, numbers) -> numbers.read(array, kind));
    try {
      for (int i = 0; i < parts.size(); i++) {
        if (IntegerParts.widens(parts.get(i).array.kind().description(), kind.description())) {
          HostColumn.Chunk integers = batches.get(i).getFirst();
          batches.set(i, List.of(IntegerParts.asFloats(name, integers, target.memory, target.job)));
        }
      }
    } catch (GHistException e) {
      problem = e.getMessage();
      return;
    }
    if (kind.decoded() instanceof ArrowKind.Lists lists) {
      for (int at = 0; at < lists.size(); at++) {
        dense.add(column(name + "[" + at + "]", batches, at));
      }
    } else {
      dense.add(column(name, batches, 0));
    }
  }

  private HostColumn column(String title, List<List<HostColumn.Chunk>> batches, int at) {
    List<HostColumn.Chunk> chunks = new ArrayList<>(batches.size());
    for (List<HostColumn.Chunk> batch : batches) {
      chunks.add(batch.get(at));
    }
    ArrowKind.Scalar element = ArrowNumbers.element(kind);
    return new HostColumn(title, element.type(), chunks).meaning(element.unit());
  }

  private void categories(boolean ordered, Target target) {
    ArrowTexts texts = new ArrowTexts(ordered);
    List<HostColumn.Chunk> chunks = new ArrayList<>();
    each(target, texts::read).forEach(chunks::addAll);
    try {
      texts
          .column(name, chunks, target.job)
          .ifPresentOrElse(
              dense::add,
              () ->
                  refuse(
                      "column '%s' has more than %d distinct texts; group them into fewer categories"
                          .formatted(name, Categories.MAX_DISTINCT)));
    } catch (GHistException e) {
      problem = e.getMessage();
    }
  }

  private static MapColumn.Chunk entries(
      ArrowArray array, ArrowKind.Maps maps, ArrowNumbers numbers) {
    long rows = array.rows();
    if (!(array.kind() instanceof ArrowKind.Maps)) {
      HostColumn.Chunk none = numbers.nulls(0, Long.BYTES);
      return new MapColumn.Chunk(numbers.nulls(rows, Integer.BYTES), none, none);
    }
    SegmentAllocator memory = numbers.memory();
    long offsetBytes = rows == 0 ? 0 : Math.multiplyExact(rows + 1, Integer.BYTES);
    List<ArrowArray> pair = array.children().getFirst().children();
    return new MapColumn.Chunk(
        new HostColumn.Chunk(rows, array.buffer(1, offsetBytes, memory), array.validity(memory)),
        pair.getFirst().chunk(maps.types().key().bytes(), memory),
        pair.getLast().chunk(maps.types().value().bytes(), memory));
  }

  /** Converts the arrays in parallel, and words what goes wrong with one. */
  private <T> List<T> each(Target target, BiFunction<ArrowArray, ArrowNumbers, T> conversion) {
    Queue<Scratch> idle = new ConcurrentLinkedQueue<>();
    List<T> results = new ArrayList<>(Collections.nCopies(parts.size(), null));
    Job job = target.job;
    IntConsumer task =
        i -> {
          Part part = parts.get(i);
          Scratch scratch = requireNonNullElseGet(idle.poll(), () -> new Scratch(job.memory()));
          try {
            scratch.reuse();
            results.set(
                i, conversion.apply(part.array, new ArrowNumbers(target.memory, scratch, job)));
          } catch (CancellationException e) {
            throw e;
          } catch (RuntimeException e) {
            throw failure(part, e);
          } finally {
            idle.add(scratch);
          }
        };
    try {
      job.forEachInBatches(parts.size(), isQuick() ? Integer.MAX_VALUE : 1, task);
    } finally {
      idle.forEach(Scratch::close);
    }
    return results;
  }

  private GHistException failure(Part part, RuntimeException cause) {
    return new GHistException(
        cause instanceof GHistException
            ? "cannot read column '%s' of %s: %s".formatted(name, part.origin, cause.getMessage())
            : "%s is damaged: the data of column '%s' does not fit its Arrow metadata; copy it again"
                .formatted(part.origin, name),
        cause);
  }
}
