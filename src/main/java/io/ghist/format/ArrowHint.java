package io.ghist.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ghist.data.Unit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;

/**
 * What the Arrow schema in a Parquet footer adds to Parquet's own type of a column.
 *
 * @param unit that of the values, or of the elements of a list
 * @param listSize the size of a fixed-size list, or 0
 */
record ArrowHint(String name, Unit unit, boolean dictionary, boolean ordered, int listSize) {
  static final String KEY = "ARROW:schema";
  static final ArrowHint NONE = new ArrowHint("", Unit.NONE, false, false, 0);

  /** Reads an IPC schema message in Base64. */
  static List<ArrowHint> parse(String encoded) {
    ByteBuffer bytes =
        ByteBuffer.wrap(Base64.getDecoder().decode(encoded)).order(ByteOrder.LITTLE_ENDIAN);
    bytes.position(bytes.getInt(0) == IpcReader.CONTINUATION ? 2 * Integer.BYTES : Integer.BYTES);
    Schema schema = (Schema) requireNonNull(Message.getRootAsMessage(bytes).header(new Schema()));
    List<ArrowHint> hints = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      Field field = schema.fields(i);
      hints.add(of(requireNonNullElse(field.name(), ""), ArrowKinds.of(field).decoded()));
    }
    return hints;
  }

  private static ArrowHint of(String name, ArrowKind kind) {
    if (kind instanceof ArrowKind.Coded coded) {
      return new ArrowHint(name, unit(coded.values()), true, coded.ordered(), 0);
    }
    if (kind instanceof ArrowKind.Lists lists) {
      return new ArrowHint(name, unit(lists.element()), false, false, lists.size());
    }
    return new ArrowHint(name, unit(kind), false, false, 0);
  }

  private static Unit unit(ArrowKind kind) {
    return kind instanceof ArrowKind.Scalar scalar ? scalar.unit() : Unit.NONE;
  }
}
