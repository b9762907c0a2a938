package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.Snappy;

class SnappyBlockTest {
  @Test
  void undoesTheReferenceLibrary() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 300; trial++) {
      byte[] content = new byte[random.nextInt(1 << (trial % 19))];
      random.nextBytes(content);
      for (int at = 1; at < content.length && trial % 5 > 0; at += random.nextInt(20)) {
        int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(16)));
        for (int end = Math.min(content.length, at + random.nextInt(80)); at < end; at++) {
          content[at] = content[at - distance];
        }
      }
      assertThat(decompress(Snappy.compress(content))).isEqualTo(content);
    }
  }

  @Test
  void readsADistanceOfFourBytes() {
    assertThat(decompress(HexFormat.of().parseHex("050461620b02000000")))
        .asString()
        .isEqualTo("ababa");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "80",
        "ffffffff7f",
        "7f00",
        "020061",
        "01046162",
        "020461",
        "0500610100",
        "0500610102",
        "05006102",
        "01fcffffffff",
        "01fcfeffff7f"
      })
  void refusesDamage(String block) {
    assertThatThrownBy(() -> decompress(HexFormat.of().parseHex(block)))
        .isInstanceOfAny(IllegalArgumentException.class, IndexOutOfBoundsException.class);
  }

  private static byte[] decompress(byte[] packed) {
    SnappyBlock block =
        new SnappyBlock(Arrays.copyOf(packed, packed.length + Matches.SLACK), packed.length);
    byte[] content = new byte[block.length() + Matches.SLACK];
    block.decompress(content);
    return Arrays.copyOf(content, block.length());
  }
}
