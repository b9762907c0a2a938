package io.ghist.parts;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;

/** Counts that add up position by position. Only those that are not zero travel. */
public final class Totals implements Sum<Totals> {
  private static final long serialVersionUID = 1;

  private transient long[] counts;

  public Totals(int size) {
    counts = new long[size];
  }

  /** Returns the counts themselves. */
  public long[] counts() {
    return counts;
  }

  /** Adds counts from a position on. */
  public void add(int from, long[] more) {
    for (int i = 0; i < more.length; i++) {
      counts[from + i] += more[i];
    }
  }

  @Override
  public Totals plus(Totals other) {
    add(0, other.counts);
    return this;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    Wire wire = new Wire();
    wire.put(counts.length);
    for (int i = 0, last = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        wire.put(i - last);
        wire.put(counts[i]);
        last = i;
      }
    }
    wire.write(out);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    Wire wire = Wire.read(in);
    counts = new long[wire.nextInt()];
    for (int i = 0; wire.hasNext(); ) {
      i += wire.nextInt();
      counts[i] = wire.next();
    }
  }
}
