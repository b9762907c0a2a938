package io.ghist.index;

import io.ghist.data.ValueType;
import io.ghist.support.Internal;

/** Another library's trainer, whose file of cuts ghist writes and reads. */
public enum Trainer {
  /** The pair that {@code get_quantile_cut} returns, as JSON. */
  XGBOOST("XGBoost", ValueType.FLOAT32),
  /** The JSON that {@code forcedbins_filename} names. */
  LIGHTGBM("LightGBM", ValueType.FLOAT64),
  /** The text that {@code input_borders} names and {@code save_borders} writes. */
  CATBOOST("CatBoost", ValueType.FLOAT32);

  private final String title;
  private final ValueType precision;

  Trainer(String title, ValueType precision) {
    this.title = title;
    this.precision = precision;
  }

  /** Returns the type to which the trainer rounds every value before it compares it. */
  public ValueType precision() {
    return precision;
  }

  /** Returns a number as the trainer holds it. */
  @Internal
  public double round(Number value) {
    return precision == ValueType.FLOAT32 ? value.floatValue() : value.doubleValue();
  }

  /** Returns the library's name. */
  @Override
  public String toString() {
    return title;
  }
}
