package io.ghist.boost;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.index.FeatureCuts;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The CRC-32C of all that a model's file says. It covers what was read and not the bytes, so a file
 * may be indented anew or get other line ends, while a changed digit shows. What goes in here is
 * part of the file's format.
 */
final class ModelChecksum {
  private final CRC32C checksum = new CRC32C();
  private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES);

  private ModelChecksum() {}

  static String of(BoostedModel model) {
    ModelChecksum sum = new ModelChecksum();
    String missing = model.cuts().blanks().missing();
    sum.texts(missing == null ? List.of() : List.of(missing));
    sum.texts(List.of(model.cuts().absent().toString(), model.label()));
    model.cuts().features().forEach(sum::feature);
    sum.texts(model.classes());
    for (double score : model.start) {
      sum.real(score);
    }
    model.trees.forEach(sum::tree);
    return HexFormat.of().toHexDigits((int) sum.checksum.getValue());
  }

  private void feature(FeatureCuts feature) {
    texts(List.of(feature.name(), feature.typeName(), feature.unit().toString()));
    whole(feature.bins());
    texts(feature.categories());
    for (long key : feature.keys()) {
      whole(key);
    }
  }

  private void tree(Tree tree) {
    switch (tree) {
      case Tree.Leaf leaf -> {
        whole(-1);
        real(leaf.value());
      }
      case Tree.Branch(Split split, Tree left, Tree right) -> {
        whole(split.feature());
        BitSet leftBins = split.leftBins();
        if (leftBins == null) {
          whole(split.lastLeftBin());
        } else {
          leftBins.stream().forEach(this::whole);
        }
        whole(split.missingLeft() ? -2 : -3);
        real(split.gain());
        tree(left);
        tree(right);
      }
    }
  }

  private void texts(List<String> texts) {
    whole(texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      whole(bytes.length);
      checksum.update(bytes);
    }
  }

  /** Tools that rewrite JSON drop the sign of a zero, which changes no prediction. */
  private void real(double value) {
    whole(Double.doubleToLongBits(value + 0.0));
  }

  private void whole(long value) {
    checksum.update(word.putLong(0, value).array());
  }
}
