package io.ghist.format;

import java.math.BigInteger;

/** Rounds digits times a power of ten to the nearest double, where that is quick to prove. */
final class Decimals {
  /** Any number of so many digits fits an unsigned long. */
  static final int MAX_DIGITS = 19;

  /** Any whole number of so many digits is a double. */
  static final int EXACT_DIGITS = 15;

  private static final int PRECISION = 53;

  private static final double[] EXACT_POWERS = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
    1e18, 1e19, 1e20, 1e21, 1e22
  };

  private Decimals() {}

  /** Returns the double nearest to unsigned {@code digits * 10^exponent}, or NaN if in doubt. */
  static double nearest(long digits, int exponent) {
    // Both operands are exact, so their quotient is rounded correctly.
    if (digits >>> PRECISION == 0 && exponent <= 0 && exponent > -EXACT_POWERS.length) {
      return digits / EXACT_POWERS[-exponent];
    }
    return digits == 0 ? 0 : Wide.nearest(digits, exponent);
  }

  /** Multiplies by the leading 64 bits of the power. Short numbers never load its table. */
  private static final class Wide {
    private static final int REACH = 64;
    private static final long[] POWERS = new long[2 * REACH + 1];
    private static final int[] SCALES = new int[POWERS.length];

    static {
      BigInteger power = BigInteger.ONE;
      for (int i = 0; i <= REACH; i++, power = power.multiply(BigInteger.TEN)) {
        int bits = power.bitLength();
        POWERS[REACH - i] = BigInteger.ONE.shiftLeft(bits + 63).divide(power).longValue();
        SCALES[REACH - i] = -bits - 63;
        POWERS[REACH + i] = power.shiftLeft(Long.SIZE - bits).longValue();
        SCALES[REACH + i] = bits - Long.SIZE;
      }
    }

    static double nearest(long digits, int exponent) {
      if (Math.abs(exponent) > REACH) {
        return Double.NaN;
      }
      int zeros = Long.numberOfLeadingZeros(digits);
      long product = Math.unsignedMultiplyHigh(digits << zeros, POWERS[REACH + exponent]);
      int spare = Long.SIZE - PRECISION - 1 + (int) (product >>> 63);
      long half = 1L << (spare - 1);
      // The true product is less than 2 above this one, which matters only next to a tie.
      if (((product + 1) & (2 * half - 2)) == half) {
        return Double.NaN;
      }
      long rounded = ((product >>> (spare - 1)) + 1) >>> 1;
      long scale = (long) SCALES[REACH + exponent] + Long.SIZE + spare - zeros;
      return rounded * Double.longBitsToDouble((scale + Double.MAX_EXPONENT) << (PRECISION - 1));
    }
  }
}
