package io.ghist.spark;

import io.ghist.index.Carried;
import java.util.EnumMap;
import java.util.Map;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.jspecify.annotations.Nullable;

/** Reads and writes the parameters that both stages have. */
final class Settings {
  private Settings() {}

  static void setDefaults(GHistParams<?> stage) {
    stage.setDefault(stage.handleInvalid(), "keep");
    stage.setDefault(stage.keepSparse(), false);
    stage.setDefault(stage.device(), "auto");
  }

  @SuppressWarnings("unchecked") // T is the stage's own class.
  static <T extends GHistParams<T>, V> T set(GHistParams<T> stage, Param<V> param, V value) {
    return (T) stage.set(param, value);
  }

  static <V> @Nullable V orNull(Params stage, Param<V> param) {
    return stage.isDefined(param) ? stage.getOrDefault(param) : null;
  }

  /** Returns the columns that are named for the label, the weight and the group. */
  static Map<Carried, String> carried(GHistParams<?> stage) {
    Map<Carried, String> carried = new EnumMap<>(Carried.class);
    Map.of(
            Carried.LABEL, stage.labelCol(),
            Carried.WEIGHT, stage.weightCol(),
            Carried.GROUP, stage.groupCol())
        .forEach(
            (role, param) -> {
              String column = orNull(stage, param);
              if (column != null && !column.isEmpty()) {
                carried.put(role, column);
              }
            });
    return carried;
  }
}
