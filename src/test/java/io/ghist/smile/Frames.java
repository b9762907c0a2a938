package io.ghist.smile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.measure.NominalScale;
import smile.data.type.DataTypes;
import smile.data.type.StructField;
import smile.data.vector.IntVector;
import smile.data.vector.ValueVector;

/** Frames for the tests, and ways to look at them. */
final class Frames {
  static final int ROWS = 400;

  private Frames() {}

  /** Returns x, uniform from 1 to 4; noise, with nulls; and a nominal colour. */
  static DataFrame features(long seed) {
    Random random = new Random(seed);
    List<String> colours = List.of("red", "green", "blue");
    return new DataFrame(
        ValueVector.of("x", random.doubles(ROWS, 1, 4).toArray()),
        ValueVector.ofNullable(
            "noise", fill(Float[]::new, row -> row % 7 == 0 ? null : random.nextFloat())),
        ValueVector.nominal("colour", fill(String[]::new, _ -> colours.get(random.nextInt(3)))));
  }

  /** Returns the features and a class y that tells in which of equal steps x is. */
  static DataFrame classified(long seed, int... classes) {
    DataFrame frame = features(seed);
    int[] y =
        frame
            .column("x")
            .doubleStream()
            .mapToInt(x -> classes[(int) ((x - 1) / 3 * classes.length)])
            .toArray();
    return frame.add(ValueVector.of("y", y));
  }

  /** Returns the features and y, which is twice x, and 5 more for red. */
  static DataFrame measured(long seed) {
    DataFrame frame = features(seed);
    double[] y =
        frame.stream()
            .mapToDouble(
                row -> 2 * row.getDouble("x") + (row.getString("colour").equals("red") ? 5 : 0))
            .toArray();
    return frame.add(ValueVector.of("y", y));
  }

  static ValueVector nominal(String name, NominalScale scale, int... codes) {
    return new IntVector(new StructField(name, DataTypes.IntType, scale), codes);
  }

  static <T> T[] fill(IntFunction<T[]> newArray, IntFunction<T> ofRow) {
    T[] values = newArray.apply(ROWS);
    Arrays.setAll(values, ofRow);
    return values;
  }

  static List<Object> cells(Tuple tuple) {
    return IntStream.range(0, tuple.length()).mapToObj(tuple::get).toList();
  }

  static List<List<Object>> cells(DataFrame frame) {
    return frame.stream().map(Frames::cells).toList();
  }

  static <T> T serialised(T value, Class<T> type) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return type.cast(
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
  }
}
