package io.ghist.smile;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import smile.data.type.StructField;
import smile.data.type.StructType;

/** Keeps what was worked out for the last schema, which the next tuple nearly always has too. */
final class LastSchema<T> {
  private record Known<T>(List<StructField> fields, T value) {}

  private final Function<StructType, T> work;
  private volatile @Nullable Known<T> last;

  LastSchema(Function<StructType, T> work) {
    this.work = work;
  }

  T get(List<StructField> fields) {
    Known<T> known = last;
    if (known == null || !known.fields.equals(fields)) {
      known = new Known<>(fields, work.apply(new StructType(fields)));
      last = known;
    }
    return known.value;
  }
}
