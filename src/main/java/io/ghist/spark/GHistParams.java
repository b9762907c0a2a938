package io.ghist.spark;

import io.ghist.Device;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * The parameters that {@link GHistDiscretizer} passes on to its {@link GHistModel}. Spark tells
 * parameters apart by owner and name, so each method may return a new object.
 *
 * @param <T> the stage, which every setter returns
 */
public interface GHistParams<T extends GHistParams<T>> extends Params {
  /** The one input column: vectors, or anything that {@link #inputCols} takes. */
  default Param<String> inputCol() {
    return new Param<>(this, "inputCol", "the one input column, which may hold vectors");
  }

  /** The input columns: numbers, booleans, dates, timestamps or strings. */
  default StringArrayParam inputCols() {
    return new StringArrayParam(this, "inputCols", "the input columns");
  }

  /** The one output column. It holds vectors unless {@link #inputCol} holds single values. */
  default Param<String> outputCol() {
    return new Param<>(this, "outputCol", "the one output column");
  }

  /** A column of doubles for each of {@link #inputCols}. */
  default StringArrayParam outputCols() {
    return new StringArrayParam(this, "outputCols", "an output column for each input column");
  }

  /** The row weights, which move the cuts and which a written index carries. */
  default Param<String> weightCol() {
    return new Param<>(this, "weightCol", "the row weights; empty for none");
  }

  /** The label that a written index carries. */
  default Param<String> labelCol() {
    return new Param<>(this, "labelCol", "the label that a written index carries; empty for none");
  }

  /** The query groups that a written index carries. */
  default Param<String> groupCol() {
    return new Param<>(this, "groupCol", "the group that a written index carries; empty for none");
  }

  /**
   * What {@code transform} makes of a cell without a bin: {@code keep}, the default, gives it the
   * number after the last bin, {@code nan} gives NaN, {@code skip} drops its row and {@code error}
   * fails.
   */
  default Param<String> handleInvalid() {
    return new Param<>(
        this,
        "handleInvalid",
        "what becomes of a missing value or unseen category: keep, nan, skip or error",
        ParamValidators.inArray(new String[] {"keep", "nan", "skip", "error"}));
  }

  /**
   * Whether output vectors count each bin from that of an absent entry, so that they are as sparse
   * as their input. The default is false.
   */
  default BooleanParam keepSparse() {
    return new BooleanParam(
        this, "keepSparse", "whether vectors count bins from the bin of an absent entry");
  }

  /** Where executors count and bin, as {@link Device#parse} reads it. The default is auto. */
  default Param<String> device() {
    return new Param<>(this, "device", "auto, cpu, gpu, opencl or opencl:N");
  }

  /** Sets {@link #inputCol}. */
  default T setInputCol(String column) {
    return Settings.set(this, inputCol(), column);
  }

  /** Sets {@link #inputCols}. */
  default T setInputCols(String[] columns) {
    return Settings.set(this, inputCols(), columns.clone());
  }

  /** Sets {@link #outputCol}. */
  default T setOutputCol(String column) {
    return Settings.set(this, outputCol(), column);
  }

  /** Sets {@link #outputCols}. */
  default T setOutputCols(String[] columns) {
    return Settings.set(this, outputCols(), columns.clone());
  }

  /** Sets {@link #weightCol}. */
  default T setWeightCol(String column) {
    return Settings.set(this, weightCol(), column);
  }

  /** Sets {@link #labelCol}. */
  default T setLabelCol(String column) {
    return Settings.set(this, labelCol(), column);
  }

  /** Sets {@link #groupCol}. */
  default T setGroupCol(String column) {
    return Settings.set(this, groupCol(), column);
  }

  /** Sets {@link #handleInvalid}. */
  default T setHandleInvalid(String mode) {
    return Settings.set(this, handleInvalid(), mode);
  }

  /** Sets {@link #keepSparse}. */
  default T setKeepSparse(boolean keep) {
    return Settings.set(this, keepSparse(), keep);
  }

  /** Sets {@link #device}. */
  default T setDevice(String device) {
    return Settings.set(this, device(), Device.parse(device).toString());
  }
}
