package io.ghist.quantile;

import io.ghist.data.Categories;
import java.util.List;

/** Which of a feature's values start a bin. */
sealed interface Rule {
  /** Returns how many distinct values get a bin each. */
  int maxBins();

  /** Returns the first value of each bin, as far as the distribution is known. */
  Starts bins(Distribution values);

  /** The cut rule. */
  record Quantiles(int maxBins) implements Rule {
    @Override
    public Starts bins(Distribution values) {
      return CutRule.bins(values, maxBins);
    }
  }

  /** Every value, for a categorical feature. More bins than the limit mean too many values. */
  record EachValue() implements Rule {
    @Override
    public int maxBins() {
      return Integer.MAX_VALUE;
    }

    @Override
    public Starts bins(Distribution values) {
      List<Cell> cells = values.heavierThan(0);
      if (cells.size() <= Categories.MAX_DISTINCT) {
        cells.replaceAll(cell -> values.at(cell.start()));
      }
      return Starts.of(cells, values.weight());
    }
  }
}
