package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.flatbuffers.FlatBufferBuilder;
import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.Unit;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.flatbuf.Bool;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Utf8;

/** The Arrow type that a flat column is written as, by its meaning, and that type's buffers. */
final class IpcLayouts {
  /** The two fields of a flatbuffer union. */
  record Written(byte kind, int offset) {}

  private IpcLayouts() {}

  static Written writeType(FlatBufferBuilder out, IpcWriter.Spec spec) {
    if (spec.meaning() instanceof Categories) {
      Utf8.startUtf8(out);
      return new Written(Type.Utf8, Utf8.endUtf8(out));
    }
    Unit unit = (Unit) spec.meaning();
    return switch (unit) {
      case NONE -> new Written(IpcTypes.kind(spec.type()), IpcTypes.write(out, spec.type()));
      case BOOLEAN -> {
        Bool.startBool(out);
        yield new Written(Type.Bool, Bool.endBool(out));
      }
      case DATE -> new Written(Type.Date, Date.createDate(out, DateUnit.DAY));
      case TIME_S, TIME_MS, TIME_US, TIME_NS ->
          new Written(Type.Time, Time.createTime(out, step(unit), isNarrow(unit) ? 32 : 64));
      case TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_US, TIMESTAMP_NS ->
          new Written(Type.Timestamp, Timestamp.createTimestamp(out, step(unit), 0));
      case DURATION_S, DURATION_MS, DURATION_US, DURATION_NS ->
          new Written(Type.Duration, Duration.createDuration(out, step(unit)));
    };
  }

  /** Returns the buffers that follow the validity bitmap. */
  static List<MemorySegment> buffers(IpcWriter.Spec spec, HostColumn.Chunk chunk) {
    return switch (spec.meaning()) {
      case Categories categories -> texts(spec, chunk, categories);
      case Unit.NONE -> List.of(chunk.values());
      case Unit.BOOLEAN -> List.of(bits(spec, chunk));
      case Unit unit -> List.of(times(spec, chunk, unit));
    };
  }

  /** Returns whether Arrow and Parquet hold a unit of time in 32 bits, not 64. */
  static boolean isNarrow(Unit unit) {
    return unit == Unit.DATE || unit == Unit.TIME_S || unit == Unit.TIME_MS;
  }

  static boolean isNull(HostColumn.Chunk chunk, int row) {
    MemorySegment validity = chunk.validity();
    return validity != null
        && (validity.get(JAVA_BYTE, row / Byte.SIZE) >> (row % Byte.SIZE) & 1) == 0;
  }

  private static short step(Unit unit) {
    return switch ((int) unit.nanoseconds()) {
      case 1 -> TimeUnit.NANOSECOND;
      case 1_000 -> TimeUnit.MICROSECOND;
      case 1_000_000 -> TimeUnit.MILLISECOND;
      default -> TimeUnit.SECOND;
    };
  }

  private static List<MemorySegment> texts(
      IpcWriter.Spec spec, HostColumn.Chunk chunk, Categories categories) {
    Span codes = new Span(spec.type(), chunk.values());
    MemorySegment offsets = bytes((chunk.rows() + 1) * Integer.BYTES);
    ByteArrayOutputStream texts = new ByteArrayOutputStream();
    for (int row = 0; row < chunk.rows(); row++) {
      if (!isNull(chunk, row)) {
        texts.writeBytes(categories.texts().get((int) codes.get(row)).getBytes(UTF_8));
      }
      offsets.setAtIndex(JAVA_INT_UNALIGNED, row + 1, texts.size());
    }
    return List.of(offsets, MemorySegment.ofArray(texts.toByteArray()));
  }

  private static MemorySegment bits(IpcWriter.Spec spec, HostColumn.Chunk chunk) {
    Span values = new Span(spec.type(), chunk.values());
    byte[] bits = new byte[(int) Math.ceilDiv(chunk.rows(), Byte.SIZE)];
    for (int row = 0; row < chunk.rows(); row++) {
      bits[row / Byte.SIZE] |= (byte) (values.get(row) == 0 ? 0 : 1 << (row % Byte.SIZE));
    }
    return MemorySegment.ofArray(bits);
  }

  private static MemorySegment times(IpcWriter.Spec spec, HostColumn.Chunk chunk, Unit unit) {
    Span values = new Span(spec.type(), chunk.values());
    MemorySegment times = bytes(chunk.rows() * (isNarrow(unit) ? Integer.BYTES : Long.BYTES));
    for (int row = 0; row < chunk.rows(); row++) {
      long value = values.get(row);
      if (!isNarrow(unit)) {
        times.setAtIndex(JAVA_LONG_UNALIGNED, row, value);
      } else if (value == (int) value) {
        times.setAtIndex(JAVA_INT_UNALIGNED, row, (int) value);
      } else {
        throw spec.outOfRange(value);
      }
    }
    return times;
  }

  private static MemorySegment bytes(long count) {
    return MemorySegment.ofArray(new byte[Math.toIntExact(count)]);
  }
}
