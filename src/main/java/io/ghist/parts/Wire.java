package io.ghist.parts;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;

/** Numbers in as few bytes as they need, seven bits to a byte. It is written, then read. */
final class Wire {
  private static final int MAX_NUMBER_BYTES = 10;

  private byte[] bytes = new byte[64];
  private int size;
  private int position;

  static Wire read(ObjectInputStream in) throws IOException {
    Wire wire = new Wire();
    wire.size = in.readInt();
    wire.bytes = new byte[wire.size];
    in.readFully(wire.bytes);
    return wire;
  }

  void write(ObjectOutputStream out) throws IOException {
    out.writeInt(size);
    out.write(bytes, 0, size);
  }

  /** Appends a number, taken as unsigned. */
  void put(long number) {
    reserve(MAX_NUMBER_BYTES);
    byte[] target = bytes;
    int at = size;
    long rest = number;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      target[at++] = (byte) (rest | 0x80);
    }
    target[at] = (byte) rest;
    size = at + 1;
  }

  /** Appends a number that is short if it is near zero on either side. */
  void putSigned(long number) {
    put((number << 1) ^ (number >> 63));
  }

  void putAll(Wire other) {
    reserve(other.size);
    System.arraycopy(other.bytes, 0, bytes, size, other.size);
    size += other.size;
  }

  boolean hasNext() {
    return position < size;
  }

  long next() {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = bytes[position++];
      number |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return number;
      }
    }
  }

  int nextInt() {
    return (int) next();
  }

  long nextSigned() {
    long folded = next();
    return (folded >>> 1) ^ -(folded & 1);
  }

  private void reserve(int more) {
    if (bytes.length - size < more) {
      bytes = Arrays.copyOf(bytes, Math.addExact(size, Math.max(size, more)));
    }
  }
}
