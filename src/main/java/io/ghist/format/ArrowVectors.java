package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.format.TableAssembler.Heading;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.TransferPair;
import org.jspecify.annotations.Nullable;

/** Views the vectors of Arrow's Java library as tables, without copying them. */
public final class ArrowVectors {
  private ArrowVectors() {}

  /**
   * Returns a view that is valid while the batch stays as it is. The garbage collector frees what a
   * map column is converted to.
   */
  public static Table view(VectorSchemaRoot batch) {
    return view(batch, Arena.ofAuto());
  }

  /** As {@link #view}, but closing the result frees what a map column is converted to. */
  public static OpenTable open(VectorSchemaRoot batch) {
    return OpenTable.owning(arena -> view(batch, arena));
  }

  /** Takes over the buffers of a reader's remaining batches. Close the result before the reader. */
  public static OpenTable drain(ArrowReader reader) {
    List<ValueVector> held = new ArrayList<>();
    return OpenTable.owning(
        arena -> drain(reader, held, arena), () -> held.forEach(ValueVector::close));
  }

  private static Table view(VectorSchemaRoot batch, Arena arena) {
    TableAssembler table = assemblerFor(batch);
    add(batch, table, vector -> vector);
    return table.build("the batch", arena, Runtime.getRuntime().availableProcessors());
  }

  private static Table drain(ArrowReader reader, List<ValueVector> held, Arena arena) {
    Job job = Job.quiet();
    try {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      TableAssembler table = assemblerFor(batch);
      while (reader.loadNextBatch()) {
        job.checkInterrupt();
        add(
            batch,
            table,
            vector -> {
              TransferPair handOver = vector.getTransferPair(vector.getAllocator());
              held.add(handOver.getTo());
              handOver.transfer();
              return handOver.getTo();
            });
      }
      return table.build("the Arrow reader", arena, job.threads());
    } catch (IOException e) {
      throw new GHistException("cannot read from the Arrow reader: " + e.getMessage(), e);
    }
  }

  /** Adds the readable columns of a batch, each from the vector that {@code keep} returns. */
  private static void add(
      VectorSchemaRoot batch, TableAssembler table, UnaryOperator<ValueVector> keep) {
    int rows = batch.getRowCount();
    for (int i = 0; i < table.headings().size(); i++) {
      if (table.isNumeric(i)) {
        table.add(i, chunk(keep.apply(batch.getVector(i)), rows));
      } else if (table.isMap(i)) {
        table.add(i, mapChunk((MapVector) keep.apply(batch.getVector(i)), rows));
      }
    }
  }

  private static TableAssembler assemblerFor(VectorSchemaRoot batch) {
    return new TableAssembler(
        batch.getSchema().getFields().stream().map(ArrowVectors::heading).toList());
  }

  private static Heading heading(Field field) {
    byte kind = field.getType().getTypeID().getFlatbufID();
    return Heading.of(
        field.getName(), type(field), mapTypes(field), kind, field.getDictionary() != null);
  }

  private static @Nullable ColumnType type(Field field) {
    if (field.getDictionary() != null) {
      return null;
    }
    return switch (field.getType()) {
      case ArrowType.Int integer -> IpcTypes.integer(integer.getBitWidth(), integer.getIsSigned());
      case ArrowType.FloatingPoint floating ->
          IpcTypes.floating(floating.getPrecision().getFlatbufID());
      default -> null;
    };
  }

  private static MapColumn.@Nullable Types mapTypes(Field field) {
    if (!(field.getType() instanceof ArrowType.Map)
        || field.getDictionary() != null
        || field.getChildren().size() != 1) {
      return null;
    }
    List<Field> parts = field.getChildren().getFirst().getChildren();
    return parts.size() == 2 ? MapColumn.Types.of(type(parts.get(0)), type(parts.get(1))) : null;
  }

  private static MapColumn.Chunk mapChunk(MapVector maps, int rows) {
    List<FieldVector> parts = maps.getDataVector().getChildrenFromFields();
    FieldVector keys = parts.get(0);
    FieldVector values = parts.get(1);
    return new MapColumn.Chunk(
        chunk(maps, maps.getOffsetBuffer(), rows),
        chunk(keys, keys.getValueCount()),
        chunk(values, values.getValueCount()));
  }

  private static HostColumn.Chunk chunk(ValueVector vector, int rows) {
    return chunk(vector, vector.getDataBuffer(), rows);
  }

  private static HostColumn.Chunk chunk(ValueVector vector, ArrowBuf data, int rows) {
    if (vector.getValueCount() < rows) {
      throw new GHistException(
          "vector '%s' has %d values in a batch of %d rows"
              .formatted(vector.getName(), vector.getValueCount(), rows));
    }
    // Counting the nulls here would take one thread longer than binning takes sixteen.
    return new HostColumn.Chunk(rows, memory(data), memory(vector.getValidityBuffer()));
  }

  @SuppressWarnings("restricted")
  private static MemorySegment memory(ArrowBuf buffer) {
    return MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity());
  }
}
