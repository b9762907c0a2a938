package io.ghist.format;

import com.google.flatbuffers.FlatBufferBuilder;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.apache.arrow.vector.util.TransferPair;

/** Reads the vectors of Arrow's Java library as tables. Numbers and times are not copied. */
public final class ArrowVectors {
  private static final String BATCH = "the batch";
  private static final String READER = "the Arrow reader";

  private ArrowVectors() {}

  /**
   * Returns a view that is valid while the batch stays as it is. The garbage collector frees what
   * columns are converted to.
   */
  public static Table view(VectorSchemaRoot batch) {
    return view(batch, noDictionaries(), ReadOptions.defaults(), Arena.ofAuto());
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
    return OpenTable.owning(options.memory(), arena -> view(batch, dictionaries, options, arena));
  }

  /** Takes over the buffers of a reader's remaining batches. Close the result before the reader. */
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
      VectorSchemaRoot batch, DictionaryProvider dictionaries, ReadOptions options, Arena arena) {
    TableAssembler table = assembler(batch.getSchema(), dictionaries, options);
    add(batch, BATCH, table, new VectorArrays(dictionaries, arena), vector -> vector);
    return table.build(BATCH, arena, options.newJob());
  }

  private static Table drain(
      ArrowReader reader, ReadOptions options, List<ValueVector> held, Arena arena) {
    Job job = options.newJob();
    try {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      TableAssembler table = assembler(batch.getSchema(), reader, options);
      VectorArrays arrays = new VectorArrays(reader, arena);
      while (reader.loadNextBatch()) {
        job.checkInterrupt();
        add(batch, READER, table, arrays, vector -> takeOver(vector, held));
      }
      return table.build(READER, arena, job);
    } catch (IOException e) {
      throw new GHistException("cannot read from the Arrow reader: " + e.getMessage(), e);
    }
  }

  private static ValueVector takeOver(ValueVector vector, List<ValueVector> held) {
    TransferPair handOver = vector.getTransferPair(vector.getAllocator());
    held.add(handOver.getTo());
    handOver.transfer();
    return handOver.getTo();
  }

  /** Adds the columns of a batch that are read, each from the vector that {@code keep} returns. */
  private static void add(
      VectorSchemaRoot batch,
      String origin,
      TableAssembler table,
      VectorArrays arrays,
      UnaryOperator<ValueVector> keep) {
    for (int i = 0; i < table.columns().size(); i++) {
      ArrowColumn column = table.columns().get(i);
      if (column.isRead()) {
        ValueVector vector = keep.apply(VectorArrays.storage(batch.getVector(i)));
        column.add(origin, arrays.view(vector, column.kind(), batch.getRowCount()));
      }
    }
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
