package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.format.TableAssembler.Heading;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.TransferPair;

/** Views the vectors of Arrow's Java library as tables, without copying them. */
public final class ArrowVectors {
  private ArrowVectors() {}

  /** Returns a view that is valid while the batch stays as it is. */
  public static Table view(VectorSchemaRoot batch) {
    TableAssembler table = assemblerFor(batch);
    for (int i = 0; i < table.headings().size(); i++) {
      if (table.isReadable(i)) {
        table.add(i, chunk(batch.getVector(i), batch.getRowCount()));
      }
    }
    return table.build("the batch");
  }

  /** Takes over the buffers of a reader's remaining batches. Close the result before the reader. */
  public static OpenTable drain(ArrowReader reader) {
    List<ValueVector> held = new ArrayList<>();
    Runnable release = () -> held.forEach(ValueVector::close);
    Job job = Job.quiet();
    try {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      TableAssembler table = assemblerFor(batch);
      while (reader.loadNextBatch()) {
        job.checkInterrupt();
        for (int i = 0; i < table.headings().size(); i++) {
          if (table.isReadable(i)) {
            FieldVector vector = batch.getVector(i);
            TransferPair handOver = vector.getTransferPair(vector.getAllocator());
            held.add(handOver.getTo());
            handOver.transfer();
            table.add(i, chunk(handOver.getTo(), batch.getRowCount()));
          }
        }
      }
      return new OpenTable(table.build("the Arrow reader"), release);
    } catch (IOException e) {
      release.run();
      throw new GHistException("cannot read from the Arrow reader: " + e.getMessage(), e);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
  }

  private static TableAssembler assemblerFor(VectorSchemaRoot batch) {
    return new TableAssembler(
        batch.getSchema().getFields().stream().map(ArrowVectors::heading).toList());
  }

  private static Heading heading(Field field) {
    boolean dictionary = field.getDictionary() != null;
    ColumnType type =
        switch (field.getType()) {
          case ArrowType.Int integer ->
              IpcTypes.integer(integer.getBitWidth(), integer.getIsSigned());
          case ArrowType.FloatingPoint floating ->
              IpcTypes.floating(floating.getPrecision().getFlatbufID());
          default -> null;
        };
    byte kind = field.getType().getTypeID().getFlatbufID();
    return Heading.of(field.getName(), dictionary ? null : type, kind, dictionary);
  }

  private static HostColumn.Chunk chunk(ValueVector vector, int rows) {
    if (vector.getValueCount() < rows) {
      throw new GHistException(
          "vector '%s' has %d values in a batch of %d rows"
              .formatted(vector.getName(), vector.getValueCount(), rows));
    }
    // Counting the nulls here would take one thread longer than binning takes sixteen.
    return new HostColumn.Chunk(
        rows, memory(vector.getDataBuffer()), memory(vector.getValidityBuffer()));
  }

  @SuppressWarnings("restricted")
  private static MemorySegment memory(ArrowBuf buffer) {
    return MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity());
  }
}
