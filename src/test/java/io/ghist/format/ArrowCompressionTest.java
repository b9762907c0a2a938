package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.HostColumn;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.types.Types.MinorType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowCompressionTest {
  @TempDir Path folder;

  /** pyarrow's write_feather saved the row numbers modulo 251, as int64. */
  @Test
  void linkedBlocksOfPyarrow() throws IOException {
    Path file = folder.resolve("linked");
    try (InputStream in = getClass().getResourceAsStream("linked-lz4.feather")) {
      Files.copy(in, file);
    }
    try (OpenTable open = TableFiles.open(file)) {
      double[] values = new double[50_000];
      ((HostColumn) open.table().columns().getFirst()).readDoubles(0, values.length, values);
      assertThat(values).isEqualTo(IntStream.range(0, 50_000).mapToDouble(i -> i % 251).toArray());
    }
  }

  @ParameterizedTest
  @CsvSource({
    // A stored block, and one that starts with a match into it and overlaps itself.
    "04224d18 4040c0 02000080 6162 05000000 010200 1063 00000000, abababac",
    // Two frames, the second with its size.
    "04224d18 4040c0 01000080 61 00000000 04224d18 4840 0100000000000000 00 01000080 62 00000000, ab",
    // Checksums of the block and of the content.
    "04224d18 544000 03000080 616263 ff53d132 00000000 ff53d132, abc"
  })
  void frames(String hex, String expected) {
    assertThat(decode(hex)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "04224d19 4040c0 00000000", // another magic number
        "04224d18 4040c0 01000080 61", // no end
        "04224d18 4040c0 06000000 1061 0200 1062 00000000", // a match before the start
        "04224d18 4040c0 06000000 1061 0000 1062 00000000", // a match at no distance
        "04224d18 4040c0 07000000 1f61 0100f0 1062 00000000", // more than the target holds
        "04224d18 4040c0 02000000 5061 00000000", // literals past the block
        "04224d18 504000 03000080 616264 ff53d132 00000000", // a wrong block checksum
        "04224d18 444000 03000080 616264 00000000 ff53d132" // a wrong content checksum
      })
  void malformedFrames(String hex) {
    assertThatRuntimeException().isThrownBy(() -> decode(hex));
  }

  @ParameterizedTest
  @CsvSource({"LZ4, 1000000, 8", "ZSTD, 1000000, 8", "LZ4, -2, 8", "ZSTD, 2000000000, 2000000000"})
  void aBombGetsNoMemory(BufferCodec codec, long claimed, long needed) {
    MemorySegment buffer = MemorySegment.ofArray(new byte[5000]);
    buffer.set(JAVA_LONG_UNALIGNED, 0, claimed);
    SegmentAllocator none =
        (bytes, _) -> {
          throw new AssertionError("asked for " + bytes);
        };
    assertThatIllegalArgumentException()
        .isThrownBy(() -> codec.open(buffer, needed, none, Job.quiet()));
  }

  @ParameterizedTest
  @EnumSource
  void aChangedByteIsReadOrRefusedClearly(CodecType codec) throws IOException {
    Path file = folder.resolve("t.stream");
    try (ArrowSamples arrow = new ArrowSamples(folder)) {
      Object[] texts =
          IntStream.range(0, 8).mapToObj(i -> "a text that repeats " + i % 2).toArray();
      FieldVector views = arrow.vector(MinorType.VIEWVARCHAR.getType(), texts);
      FieldVector values = arrow.vector(MinorType.VARCHAR.getType(), texts);
      FieldVector coded = arrow.coded(values, true, 64, 0, 1, null, 0, 0, 0, 0, 0);
      arrow.write("t.stream", codec, VectorSchemaRoot.of(views, coded));
    }
    byte[] bytes = Files.readAllBytes(file);
    int refused = 0;
    for (int at = 0; at < bytes.length; at++) {
      byte[] changed = bytes.clone();
      changed[at] ^= (byte) 0xFF;
      try {
        ArrowSamples.text(TableFiles.open(Files.write(file, changed)));
      } catch (GHistException e) {
        assertThat(e).hasMessageContaining("t.stream");
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @EnumSource(names = {"LZ4_FRAME", "ZSTD"})
  void anIgnoredColumnIsNotDecompressed(CodecType codec) throws IOException {
    Path file;
    try (ArrowSamples arrow = new ArrowSamples(folder)) {
      Object[] cells = IntStream.range(0, 100).mapToObj(_ -> 7).toArray();
      file =
          arrow.write(
              "t", codec, VectorSchemaRoot.of(arrow.vector(MinorType.INT.getType(), cells)));
    }
    byte[] bytes = Files.readAllBytes(file);
    new IpcReader(MemorySegment.ofArray(bytes), "t")
        .batches()
        .getFirst()
        .buffer(1)
        .asSlice(Long.BYTES + Integer.BYTES)
        .fill((byte) 0x55);
    Files.write(file, bytes);
    assertThatThrownBy(() -> TableFiles.open(file))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("t is damaged", "column 'x'");
    assertThat(ArrowSamples.text(TableFiles.open(List.of(file), ArrowSamples.ignoring("x"))))
        .isEqualTo("x is int32");
  }

  private static String decode(String hex) {
    byte[] frames = HexFormat.of().parseHex(hex.replace(" ", ""));
    byte[] target = new byte[100];
    long length =
        Lz4Frames.decompress(
            MemorySegment.ofArray(frames), MemorySegment.ofArray(target), Job.quiet());
    return new String(target, 0, (int) length, US_ASCII);
  }
}
