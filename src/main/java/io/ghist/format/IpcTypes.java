package io.ghist.format;

import static java.util.Objects.requireNonNull;

import com.google.flatbuffers.FlatBufferBuilder;
import io.ghist.data.ColumnType;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Translates between column types and the types of Arrow's metadata. */
final class IpcTypes {
  private IpcTypes() {}

  /** Returns the column type of a field, or null if its values are not plain numbers. */
  static @Nullable ColumnType of(Field field) {
    return field.dictionary() == null ? ofValues(field) : null;
  }

  /** As {@link #of}, but for a dictionary it is the type of the values. */
  static @Nullable ColumnType ofValues(Field field) {
    if (field.typeType() == Type.Int) {
      Int type = (Int) requireNonNull(field.type(new Int()));
      return integer(type.bitWidth(), type.isSigned());
    }
    if (field.typeType() == Type.FloatingPoint) {
      return floating(
          ((FloatingPoint) requireNonNull(field.type(new FloatingPoint()))).precision());
    }
    return null;
  }

  /** Returns the types in a field of maps, or null unless they go from integers to numbers. */
  static MapColumn.@Nullable Types mapOf(Field field) {
    Field entries = field.children(0);
    return field.childrenLength() == 1 && entries.childrenLength() == 2
        ? MapColumn.Types.of(of(entries.children(0)), of(entries.children(1)))
        : null;
  }

  static ColumnType integer(int bits, boolean signed) {
    return ColumnType.valueOf((signed ? "INT" : "UINT") + bits);
  }

  static ColumnType floating(short precision) {
    return switch (precision) {
      case Precision.HALF -> ColumnType.FLOAT16;
      case Precision.SINGLE -> ColumnType.FLOAT32;
      case Precision.DOUBLE -> ColumnType.FLOAT64;
      default -> throw new IllegalArgumentException("no precision " + precision);
    };
  }

  /** Returns which kind of type {@link #write} writes. */
  static byte kind(ColumnType type) {
    return type.valueType().isFloat() ? Type.FloatingPoint : Type.Int;
  }

  static int write(FlatBufferBuilder out, ColumnType type) {
    return switch (type) {
      case INT8, INT16, INT32, INT64 -> Int.createInt(out, type.bytes() * 8, true);
      case UINT8, UINT16, UINT32, UINT64 -> Int.createInt(out, type.bytes() * 8, false);
      case FLOAT16 -> FloatingPoint.createFloatingPoint(out, Precision.HALF);
      case FLOAT32 -> FloatingPoint.createFloatingPoint(out, Precision.SINGLE);
      case FLOAT64 -> FloatingPoint.createFloatingPoint(out, Precision.DOUBLE);
    };
  }
}
