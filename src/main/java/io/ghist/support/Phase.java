package io.ghist.support;

/** The steps of a build, in order. A build leaves out those that it does not need. */
public enum Phase {
  /** Copying the input to an OpenCL device. */
  UPLOAD,
  /** Finding the cuts. */
  CUTS,
  /** Binning the entries, and bringing the bins back from the device. */
  BINS
}
