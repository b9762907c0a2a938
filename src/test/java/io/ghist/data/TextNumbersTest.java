package io.ghist.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.support.Job;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextNumbersTest {
  @Test
  void everyByteOfATextCountsAndNoOther() {
    TextNumbers numbers = new TextNumbers();
    int codes = 0;
    for (int length = 0; length < 40; length++) {
      for (int changed = -1; changed < length; changed++) {
        byte[] text = new byte[length];
        Arrays.fill(text, Math.max(0, changed), changed + 1, (byte) 'a');
        byte[] line = "z".repeat(64).getBytes(UTF_8);
        System.arraycopy(text, 0, line, 3, length);

        assertThat(numbers.intern(text, 0, length)).isEqualTo(codes);
        assertThat(numbers.intern(line, 3, 3 + length)).isEqualTo(codes++);
      }
    }
  }

  @Test
  void threadsAgreeOnOneCodePerText() {
    int distinct = 50_000;
    TextNumbers numbers = new TextNumbers();
    int[][] codes = new int[4][distinct];
    new Job(codes.length, (_, _) -> {})
        .forEach(
            codes.length,
            thread -> {
              for (int i = 0; i < distinct; i++) {
                byte[] text = ("t" + i).getBytes(UTF_8);
                codes[thread][i] = numbers.intern(text, 0, text.length);
              }
            });
    List<String> texts =
        ((Categories) numbers.column("x", List.of()).orElseThrow().meaning()).texts();
    assertThat(texts).hasSize(distinct);
    for (int[] found : codes) {
      assertThat(IntStream.range(0, distinct).filter(i -> !texts.get(found[i]).equals("t" + i)))
          .isEmpty();
    }
  }
}
