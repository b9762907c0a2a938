package io.ghist.format;

import com.google.flatbuffers.FlatBufferBuilder;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.apache.arrow.vector.util.TransferPair;
import org.jspecify.annotations.Nullable;

/** Reads the vectors of Arrow's Java library as tables. Numbers and times are not copied. */
public final class ArrowVectors {
  private static final String BATCH = "the batch";
  private static final String READER = "the Arrow reader";

  /** Batches stay in their allocator up to one of so many parts of the memory. */
  private static final int HELD_PARTS = 8;

  private ArrowVectors() {}

  /**
   * Returns a view that is valid while the batch stays as it is. The garbage collector frees what
   * columns are converted to.
   */
  public static Table view(VectorSchemaRoot batch) {
    ReadOptions options = ReadOptions.defaults();
    TableAssembler table = assembler(batch.getSchema(), noDictionaries(), options);
    return view(batch, table, noDictionaries(), options, Arena.ofAuto());
  }

  /** As {@link #view}, but closing the result frees what columns are converted to. */
  public static OpenTable open(VectorSchemaRoot batch) {
    return open(batch, ReadOptions.defaults());
  }

  /** As {@link #open(VectorSchemaRoot)}, for a batch with dictionary-encoded vectors. */
  public static OpenTable open(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    return open(batch, dictionaries, ReadOptions.defaults());
  }

  /** As {@link #open(VectorSchemaRoot)}, for a build with other settings than the default ones. */
  @Internal
  public static OpenTable open(VectorSchemaRoot batch, ReadOptions options) {
    return open(batch, noDictionaries(), options);
  }

  /** As {@link #open(VectorSchemaRoot, DictionaryProvider)}, with other settings. */
  @Internal
  public static OpenTable open(
      VectorSchemaRoot batch, DictionaryProvider dictionaries, ReadOptions options) {
    TableAssembler table = assembler(batch.getSchema(), dictionaries, options);
    // Closing an arena stops every thread briefly, and plain numbers need none.
    return table.columns().stream()
            .allMatch(column -> !column.isRead() || column.kind() instanceof ArrowKind.Numbers)
        ? OpenTable.of(view(batch, table, dictionaries, options, Arena.ofAuto()))
        : OpenTable.owning(
            options.memory(), arena -> view(batch, table, dictionaries, options, arena));
  }

  /**
   * Takes over the buffers of a reader's remaining batches, or copies them where memory is short.
   * Close the result before the reader.
   */
  public static OpenTable drain(ArrowReader reader) {
    return drain(reader, ReadOptions.defaults());
  }

  /** As {@link #drain(ArrowReader)}, for a build with other settings than the default ones. */
  @Internal
  public static OpenTable drain(ArrowReader reader, ReadOptions options) {
    List<ValueVector> held = new ArrayList<>();
    return OpenTable.owning(
        options.memory(),
        arena -> drain(reader, options, held, arena),
        () -> held.forEach(ValueVector::close));
  }

  private static DictionaryProvider noDictionaries() {
    return new DictionaryProvider.MapDictionaryProvider();
  }

  private static Table view(
      VectorSchemaRoot batch,
      TableAssembler table,
      DictionaryProvider dictionaries,
      ReadOptions options,
      Arena arena) {
    Job job = options.newJob();
    VectorArrays arrays = new VectorArrays(dictionaries, arena, job);
    for (int i = 0; i < table.columns().size(); i++) {
      ArrowColumn column = table.columns().get(i);
      if (column.isRead()) {
        column.add(BATCH, arrays.view(batch.getVector(i), column.kind(), batch.getRowCount()));
      }
    }
    return table.build(BATCH, arena, job);
  }

  private static Table drain(
      ArrowReader reader, ReadOptions options, List<ValueVector> held, Arena arena) {
    Job job = options.newJob();
    try {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      TableAssembler table = assembler(batch.getSchema(), reader, options);
      VectorArrays arrays = new VectorArrays(reader, arena, job);
      List<ArrowColumn> columns = table.columns();
      Slabs memory = new Slabs(arena);
      List<ArrayJoiner> joiners =
          columns.stream()
              .map(column -> new ArrayJoiner(memory, array -> column.add(READER, array)))
              .toList();
      while (reader.loadNextBatch()) {
        job.checkInterrupt();
        for (int i = 0; i < columns.size(); i++) {
          ArrowColumn column = columns.get(i);
          if (!column.isRead()) {
            continue;
          }
          ValueVector vector = VectorArrays.storage(batch.getVector(i));
          ArrowArray array = arrays.view(vector, column.kind(), batch.getRowCount());
          if (!joiners.get(i).offer(array)) {
            column.add(
                READER,
                mayStay(vector.getAllocator(), job.memory())
                    ? arrays.view(takeOver(vector, held), column.kind(), batch.getRowCount())
                    : arrays.copy(array));
          }
        }
      }
      joiners.forEach(ArrayJoiner::flush);
      return table.build(READER, arena, job);
    } catch (IOException e) {
      job.checkInterrupt();
      throw new GHistException("cannot read from the Arrow reader: " + e.getMessage(), e);
    }
  }

  /** Keeping a batch saves a copy, but it is private memory, and the allocator has a limit too. */
  private static boolean mayStay(@Nullable BufferAllocator allocator, Memory memory) {
    if (allocator == null) {
      // A vector of the null type has none.
      return true;
    }
    long taken = allocator.getAllocatedMemory();
    return taken <= allocator.getHeadroom() / HELD_PARTS
        && memory.share(taken, HELD_PARTS) == taken;
  }

  private static ValueVector takeOver(ValueVector vector, List<ValueVector> held) {
    TransferPair handOver = vector.getTransferPair(vector.getAllocator());
    held.add(handOver.getTo());
    handOver.transfer();
    return handOver.getTo();
  }

  /** Writes the schema as a file would have it, so that types are told apart in one place. */
  private static TableAssembler assembler(
      Schema schema, DictionaryProvider dictionaries, ReadOptions options) {
    List<Field> fields = new ArrayList<>();
    List<Integer> lacking = new ArrayList<>();
    Set<Long> used = new HashSet<>();
    for (Field field : schema.getFields()) {
      if (lacksDictionary(field, dictionaries)) {
        lacking.add(fields.size());
        fields.add(field);
      } else {
        fields.add(DictionaryUtility.toMessageFormat(field, dictionaries, used));
      }
    }
    FlatBufferBuilder out = new FlatBufferBuilder();
    out.finish(new Schema(fields, schema.getCustomMetadata()).getSchema(out));
    TableAssembler table =
        new TableAssembler(
            org.apache.arrow.flatbuf.Schema.getRootAsSchema(out.dataBuffer()), options);
    for (int at : lacking) {
      table
          .columns()
          .get(at)
          .refuse(
              "column '%s' comes without its dictionary; pass the DictionaryProvider to ArrowVectors.open"
                  .formatted(fields.get(at).getName()));
    }
    return table;
  }

  private static boolean lacksDictionary(Field field, DictionaryProvider dictionaries) {
    return (field.getDictionary() != null
            && dictionaries.lookup(field.getDictionary().getId()) == null)
        || field.getChildren().stream().anyMatch(child -> lacksDictionary(child, dictionaries));
  }
}
