package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SparingListenerTest {
  @Test
  void anotherCountIsNoNewsButAnotherColumnIs() {
    SparingListener listener = new SparingListener();

    assertThat(listener.isNews("column 'f1' has categories without a bin in 3 of its rows"))
        .isTrue();
    assertThat(listener.isNews("column 'f1' has categories without a bin in 41 of its rows"))
        .isFalse();
    assertThat(listener.isNews("column 'f2' has categories without a bin in 3 of its rows"))
        .isTrue();
  }
}
