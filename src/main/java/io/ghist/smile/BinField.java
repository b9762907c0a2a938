package io.ghist.smile;

import static io.ghist.index.GHistIndexMatrix.MISSING;

import io.ghist.index.FeatureCuts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import smile.data.measure.NominalScale;
import smile.data.type.DataType;
import smile.data.type.DataTypes;
import smile.data.type.StructField;

/**
 * One feature's bins in Smile's terms. Its integers are signed, so a byte holds only 128 bins. The
 * type is nullable even where nothing is missing, so that it depends on the cuts alone.
 */
record BinField(StructField field) {
  private static final String OTHER = "(other)";

  static BinField of(FeatureCuts feature) {
    int last = feature.bins() - 1;
    DataType type =
        last <= Byte.MAX_VALUE
            ? DataTypes.NullableByteType
            : last <= Short.MAX_VALUE ? DataTypes.NullableShortType : DataTypes.NullableIntType;
    List<String> levels = new ArrayList<>(feature.categories());
    if (feature.otherBin().isPresent()) {
      String other = OTHER;
      while (levels.contains(other)) {
        other = "(" + other + ")";
      }
      levels.add(other);
    }
    return new BinField(
        new StructField(feature.name(), type, levels.isEmpty() ? null : new NominalScale(levels)));
  }

  @Nullable Object value(int bin) {
    if (bin == MISSING) {
      return null;
    }
    return switch (field.dtype().id()) {
      case Byte -> Byte.valueOf((byte) bin);
      case Short -> Short.valueOf((short) bin);
      default -> Integer.valueOf(bin);
    };
  }
}
