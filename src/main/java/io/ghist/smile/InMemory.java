package io.ghist.smile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Keeps ghist's versioned files in arrays, which is how cuts and trees are serialised. */
final class InMemory {
  interface Writer<T> {
    void write(T value, OutputStream out) throws IOException;
  }

  interface Reader<T> {
    T read(InputStream in, String source) throws IOException;
  }

  private InMemory() {}

  static <T> byte[] write(T value, Writer<T> writer) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      writer.write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  static <T> T read(byte[] bytes, Reader<T> reader) {
    try {
      return reader.read(new ByteArrayInputStream(bytes), "the serialised object");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
