/** The OpenCL back end. Its kernels are the files of {@code kernels/}. */
@NullMarked
package io.ghist.compute.opencl;

import org.jspecify.annotations.NullMarked;
